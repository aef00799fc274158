from email.message import EmailMessage

import pytest

import zsc
from zsc_plugins.cleaners import Email, Emoji, Markup

NEW, OLD = "I lost my card.", "Your refund is on its way."
OUTLOOK = "From: Ann <ann@example.com>\nSent: 2 March 2026 09:00\nTo: Help <help@example.com>\nSubject: {}\n\n"


def clean(text, **options):
    return Email(**options).clean(Markup(**options).clean([text]))[0]


@pytest.mark.parametrize(
    "header",
    [
        "Fra: Butik <b@example.com>\nSendt: 2. marts 2026 09:00\nTil: Kunde <k@example.com>\nEmne: SV: Sag 17",
        "De: t@example.com\nEnviado el: lunes, 2 de marzo de 2026 9:00\nPara: Ana\nAsunto: Pedido",
        "Von: Hilfe\nGesendet: Montag, 2. März 2026 09:00\nAn: Ann\nBetreff: Ihre Frage",
        "De : Aide <a@example.com>\nEnvoyé : lundi 2 mars 2026 09:00\nÀ : Ann\nObjet : RE: Commande",
        "Lähettäjä: Tuki <t@example.com>\nLähetetty: 2.3.2026 9.00\nVastaanottaja: Ann\nAihe: VS: Tilaus",
        "От кого: Магазин <m@example.com>\nДата: 2 марта 2026 г.\nТема: Заказ",  # noqa: RUF001
        "发件人: 客服 <k@example.com>\n发送时间: 2026年3月2日 9:00\n收件人: 安\n主题: 订单",
        "*Van:* Hulp [mailto:h@example.com]\n*Verzonden:* 2 maart 2026\n*Aan:* Ann\n*Onderwerp:* Vraag",
        "-----Oprindelig meddelelse-----\nFra: Butik\nSendt: 2. marts 2026 09:00\nTil: Ann\nEmne: Sag",
        "-------- Mensagem original --------\nAssunto: Pedido\nData: 02/03/2026\nDe: l@example.com\nPara: Ana",
        "El lun, 2 mar 2026 a las 9:00, Tienda (<t@example.com>) escribió:",
        "El 2/3/26 a las 9:00, Tienda escribió:",
        "Op ma 2 mrt 2026 om 09:00 schreef Ann <ann@example.com>:",
        "Op ma 2 mrt 2026 om 09:00 schreef Ann de Vries <\nann@example.com>:",
        "pon., 2 mar 2026 o 09:00 Sklep <s@example.com> napisał(a):",
        "2026年3月2日(月) 9:00 店 <s@example.com>:",
        "Vào Th 2, 2 thg 3, 2026 vào lúc 09:00 Shop <s@example.com> đã viết:",
        "Ann <ann@example.com> schreef:",
    ],
)
@pytest.mark.parametrize("mark", ["", "> "])
def test_a_reply_header_is_known_in_any_language(header, mark):
    assert clean(f"{NEW}\n\n{header}\n\n{mark}{OLD}") == NEW


@pytest.mark.parametrize("header", ["Butik skrev den 2026-03-02:", "Am 02.03.2026 schrieb Ann:", "s@example.com írta:"])
def test_a_date_or_an_address_is_enough_above_a_marked_quotation(header):
    assert clean(f"{NEW}\n\n{header}\n> {OLD}") == NEW


@pytest.mark.parametrize(
    "text",
    [
        "It is wrong.\n\nName: Ann\nEmail: ann@example.com\nDate: 2 March 2026 09:00\nOrder: 17\n\nPlease refund it.",
        "Email: ann@example.com\nDate: 2026-03-02 09:00\nTopic: Billing\nMessage: I paid twice\n\nPlease call.",
        "My order.\n\nCustomer: ann@example.com\nDate: 2 March 2026\nItem: kettle\n\nIt leaks.",
        "My visit.\n\nGuest: Ann\nDate: 2 March 2026 19:00\nTable: 4\nProblem: cold soup\n\nNever again.",
        "My trip.\n\nFrom: London\nTo: Paris\nDate: 2 March 2026 09:00\nSeat: 14\n\nThe train was late.",
        "Min rejse.\n\nFra: Aarhus\nTil: Odense\nDato: 2. marts 2026 09:00\n\nToget var forsinket.",
        "It broke.\nHere is what happened on 2 March 2026:\nThe lid fell off.",
        "It fails.\nThe error from 2026-03-02 at 09:00:\nDisk full",
        "It fails.\nOn 2 March 2026 at 09:00 the app showed this:\nDisk full",
        "No reply.\nOn 2 March 2026 I wrote to help@example.com:\nPlease close the account.",
        "Kein Glück.\nDas habe ich an hilfe@example.com geschickt:\nBitte löschen Sie das Konto.",
        "Timeline\n2 March 2026:\nordered\n9 March 2026:\nstill nothing",
        "It fails.\nThe log of 2026-03-02 says:\n> disk full",
        "Subject: Upload\nContent-Type: image/png\n\nIt fails.",
        "Content-Type: application/json\nDate: 2 March 2026\n\nWhy does this reply fail?",
        "It is wrong.\n\nAnn Lee\nann@example.com\nPlease refund it.",
        "A new ticket.\n\nContact: Ann <ann@example.com>\nDate: 2 March 2026\nIssue: parcel lost",
        "A new ticket.\n\nFrom: ann@example.com\nDate: 2 March 2026\nMessage: parcel lost",
        "Received: yesterday\nFrom: Amazon\nProblem: box crushed",
        "Who does what.\nAnn Lee <ann@example.com>:\nthe drivers",
        "The storm has passed.\n9 October 2025, 5:10 P.M.:\nPower is back.",
        "Pros: cheap\nCons: loud\nVerdict: fine\n\nWould buy again.",
    ],
)
def test_colons_dates_and_addresses_do_not_make_a_mail(text):
    assert clean(text) == text


@pytest.mark.parametrize(
    ("note", "subject", "kept"),
    [
        ("FYI", "FW: order", ""),
        ("FYI", "order", "order\n"),
        ("Hi Tom,\n\nSee my answers below.\n\nThanks,\nAnn", "RE: order", "See my answers below.\n"),
        ("My comments are in red, Tom.", "RE: order", "My comments are in red, Tom.\n"),
        ("Can you take a look at this?", "RE: order", "Can you take a look at this?\n"),
        ("Can you handle this one, Tom?", "RE: order", "Can you handle this one, Tom?\n"),
        ("Se mine svar nedenfor.", "RE: order", "Se mine svar nedenfor.\n"),
        ("A customer sent us this:", "RE: order", "A customer sent us this:\n"),
        ("Tom is away, so it is yours.", "FW: order", "Tom is away, so it is yours.\n"),
        ("Thank you!", "RE: order", "Thank you!\n"),
    ],
)
def test_a_message_that_is_forwarded_or_pointed_to_stays(note, subject, kept):
    earlier = f"{OUTLOOK.format('Refund')}{OLD}"

    assert clean(f"{note}\n\n{OUTLOOK.format(subject)}{NEW}\n\n{earlier}") == kept + NEW


@pytest.mark.parametrize("own", ["My balance is below zero.", "I ordered it in red.", "Please update my email", "No."])
def test_a_short_reply_that_says_something_loses_its_quotation(own):
    assert clean(f"{own}\n\n{OUTLOOK.format('RE: order')}{OLD}") == own


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"Subject: Fwd: card\n\nOne for Tom.\n\n{OUTLOOK.format('RE: x')}{NEW}", f"One for Tom.\n{NEW}"),
        (f"Til dig.\n\nFra: A <a@example.com>\nDato: 2/3/2026\nEmne: VS: kort\n\n{NEW}", f"Til dig.\n{NEW}"),
        (
            f"Für dich.\n\nAnfang der weitergeleiteten Nachricht:\n\nVon: A <a@example.com>\nBetreff: Karte\n"
            f"Datum: 2. März 2026\n\n{NEW}",
            f"Für dich.\nKarte\n{NEW}",
        ),
        ("Subject: Re: Lost card\n\nAny update?", "Re: Lost card\nAny update?"),
        (f"<div>{NEW}</div><div>Fra: B &lt;b@x.dk&gt;</div><div>Dato: 2/3/26</div><div>Emne: x</div>{OLD}", NEW),
        ("Subject: UK: lost card\n\nIt is gone.", "UK: lost card\nIt is gone."),
        ("Follow-up: card lost\nFrom: a@example.com\nSubject: Re: x\n\nUrgent.", "Follow-up: card lost\nUrgent."),
        ("<p>The app says:</p><blockquote>Card declined</blockquote>", "The app says:\n\nCard declined"),
    ],
)
def test_what_a_mail_is_about_stays(text, expected):
    assert clean(text) == expected


@pytest.mark.parametrize(
    "html",
    [
        "<html><head><title/></head><body><p>{}</p></body></html>",
        '<html><head><script src="a.js" /><style/></head><body>{}</body></html>',
        "<textarea/><iframe src=a><p>{}</p>",
        '<p><a href="a>{}</a></p>',
        '<p title="a > b"><![CDATA[{}]]></p><!-- <p>not this</p> -->',
        '<!DOCTYPE html><div class="a"><span><b>{}<br>',
        "<html><head><title>{}</title></head><body></body></html>",
        '<img src="a.png" alt="{}">',
    ],
)
def test_odd_html_keeps_its_text(html):
    assert clean(html.format(NEW)) == NEW


@pytest.mark.parametrize(
    "words",
    [
        "I put <script> in the password field",
        "I typed <script>alert(1)</script> and it ran",
        "<style> is refused",
        "The <title> and <textarea> fields",
        "It greets me as <first name> or <USER>",
        "Use List<String> for it",
        "The <table> tag and its </table> are shown",
        "An arrow <!-- like this",
        "See <https://example.com/a> or <ann@example.com>",
        "if a<b and c>d",
    ],
)
def test_tags_that_are_the_writers_words_stay(words):
    assert clean(f"{words}<br>{NEW}") == f"{words}\n{NEW}"


@pytest.mark.parametrize("encoding", ["base64", "quoted-printable", "8bit"])
@pytest.mark.parametrize(("subtype", "body"), [("plain", "{}"), ("html", "<title>News</title><p>{}</p>")])
def test_a_raw_mail_in_a_cell_is_its_subject_and_body(encoding, subtype, body):
    mail = EmailMessage()
    mail["From"], mail["Subject"] = "ann@example.com", "Gebühr"
    mail.set_content(body.format("Zu hoch für mich."), subtype, "latin-1", encoding)
    mail.add_attachment(OLD, filename="terms.txt")

    assert clean(bytes(mail).decode("latin-1")) == "Gebühr\nZu hoch für mich."


def test_the_rules_of_release_1_1_are_as_they_were():
    danish = f"{NEW}\n\nFra: B <b@example.com>\nSendt: 2. marts 2026 09:00\nTil: Ann\nEmne: Sag\n\n{OLD}"
    texts = [danish, f"See my answers below.\n\n{OUTLOOK.format('x')}{NEW}", "I put <script> here<br>and there"]

    assert [clean(text, legacy=True) for text in texts] == [danish, "See my answers below.", "I put"]
    assert Emoji(feelings=False).clean(["👍"]) == ["thumbs up"]


def test_emoji_get_the_label_of_their_feeling():
    good, bad = [*"😍😀👍🎉💯🥳", "The food 🔥"], [*"😡🤮👎💔🖕", "The food ❌"]

    labels = zsc.Classifier(["positive", "negative"]).fit_predict(good + bad)

    assert list(labels) == ["positive"] * len(good) + ["negative"] * len(bad)


def test_a_sender_and_a_date_are_enough_for_a_header():
    text = "Min pakke mangler.\n\nFra: Butik <b@example.com>\nSendt: 2. marts 2026 09:00\n\nDin faktura er sendt i dag."

    assert Email().clean([text]) == ["Min pakke mangler."]
