"""What the two papers report, and the templates and settings under which they report it."""

SIMPTC_SETS = ["agnews", "dbpedia", "yahoo", "amazon", "imdb"]
PLST_SETS = ["agnews-titles", "snippets", "newstitle"]

# SimPTC's Tables 2, 3 and 4, in the order of SIMPTC_SETS. "encode-and-match" is `simptc` without its clusterer.
SIMPTC_ACCURACY = {
    "encode-and-match": [78.2, 74.4, 58.3, 91.2, 85.6],
    "simptc": [86.9, 93.2, 63.9, 93.9, 91.0],
    "simptc-no-expansion": [87.6, 92.9, 63.7, 93.9, 91.0],
    "simptc-no-templates": [86.5, 93.3, 62.9, 93.9, 91.1],
    "simptc-kmeans": [75.3, 90.5, 61.7, 92.1, 88.3],
    "simptc-gmm": [76.4, 82.9, 51.6, 93.9, 89.4],
    "ulr": [80.1, 79.8, 59.6, 92.6, 82.4],
    "simptc-prompt": [86.7, 92.7, 63.4, 93.9, 91.0],
    "prompt": [72.1, 80.9, 40.4, 79.7, 81.5],
    "kpt": [84.8, 82.2, 61.6, 92.8, 91.6],
}
# Its Table 10: prompting, encode-and-match and SimPTC.
FURTHER_ACCURACY = {
    "20news": [41.0, 42.9, 51.2],
    "bbc": [75.8, 80.6, 89.5],
    "yelp": [80.6, 93.3, 94.3],
    "emotion": [21.7, 52.3, 51.0],
    "banking77": [21.2, 57.0, 66.6],
    "sst2": [73.7, 82.0, 86.8],
    "sst5": [32.4, 42.7, 46.2],
    "mpqa": [49.0, 83.8, 84.8],
    "subj": [56.2, 51.7, 53.9],
    "trec": [37.7, 35.4, 37.3],
    "biomedical": [25.0, 26.8, 38.4],
    "stackoverflow": [26.6, 49.0, 74.2],
}
# PLST's Table 3, by shots, in the order of PLST_SETS.
PLST_ACCURACY = {
    "finetune": {5: [32.30, 35.30, 31.31], 10: [68.76, 66.83, 64.61], 20: [76.63, 77.65, 71.54]},
    "prompt": {5: [73.20, 72.01, 66.54], 10: [76.57, 78.06, 71.18], 20: [80.45, 82.05, 74.33]},
    "kpt": {5: [77.01, 80.64, 66.11], 10: [78.09, 81.44, 70.56], 20: [81.03, 84.96, 74.12]},
    "plst": {5: [77.72, 80.46, 71.18], 10: [79.02, 82.31, 74.39], 20: [81.50, 85.67, 75.87]},
}

# SimPTC's covariance and iterations. The further sets are tied, with 50.
MIXTURES = {"agnews": ("full", 50), "dbpedia": ("full", 40), "yahoo": ("full", 20), "imdb": ("tied", 150)}
WITH_PCA = {"bbc", "banking77"}
SENTIMENT = {"amazon", "imdb"}


def _about(thing: str, last: str) -> list[str]:
    return [
        f"The {thing} is about {{}}.",
        f"The {thing} is related to {{}}.",
        f"{{}} is the topic of the {thing}.",
        last,
    ]


def _reviewed(thing: str) -> list[str]:
    return [
        f"A {{}} {thing} review.",
        f"The {thing} review is {{}}.",
        f"The reviewer found the {thing} {{}}.",
        f"The {thing} is {{}}.",
    ]


ANCHOR_TEMPLATES = {
    "agnews": _about("news", "This week's news is about {}."),
    "dbpedia": _about("object", "{} is the subject of the object."),
    "yahoo": _about("answer", "{} is involved in the answer."),
    "amazon": _reviewed("product"),
    "imdb": _reviewed("movie"),
} | {name: ["{}"] for name in FURTHER_ACCURACY}

_TOPIC = ["{} This topic is about <mask> .", "[ Category : <mask> ] {}", "[ Topic : <mask> ] {}"]
_TONE = ["It was <mask> . {}", "Just <mask> ! {}", "{} All in all , it was <mask> ."]
_SECOND = "{} This topic is about <mask>"
MASK_TEMPLATES = {
    "agnews": ["A <mask> news : {}", *_TOPIC],
    # The paper repeats the article's title where these have "it"; the data here has no titles.
    "dbpedia": [
        "{} It is a <mask> .",
        "{} In this sentence, it is a <mask> .",
        "{} The type of it is <mask> .",
        "{} The category of it is <mask> .",
    ],
    "yahoo": ["A <mask> question : {}", *_TOPIC],
    "amazon": [*_TONE, "{} In summary , it was <mask> ."],
    "imdb": [*_TONE, "{} In summary , the film was <mask> ."],
    **{name: ["[Category : <mask>] {}"] for name in FURTHER_ACCURACY},
    **{name: ["It is <mask>. {}"] for name in ("yelp", "sst2", "sst5", "mpqa", "subj")},
    "agnews-titles": ["A <mask> news : {}", _SECOND, "The category of {} is <mask>", "Topic: <mask> {}"],
    "snippets": ["{} is about <mask>", _SECOND, "The category of {} is <mask>", "The topic of {} is <mask>"],
    "newstitle": ["A <mask> news: {}", _SECOND, "{} is about <mask>", "The topic of {} is <mask>"],
}
