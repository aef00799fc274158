// Talking to the server that `zsc open` started.

const token = new URLSearchParams(location.search).get("token");

// A request outlives its tab only if it is this small.
const MOST_KEPT_ALIVE = 10_000;

export class Unreachable extends Error {}

async function request(method, path, body) {
  const isJson = body !== undefined && !(body instanceof Blob);
  const headers = { Authorization: `Bearer ${token}`, ...(isJson && { "Content-Type": "application/json" }) };
  const sent = isJson ? JSON.stringify(body) : body;
  const keepalive = isJson && sent.length < MOST_KEPT_ALIVE;
  const response = await fetch(`api/${path}`, { method, headers, body: sent, keepalive }).catch(() => null);
  if (!response || response.status === 401) {
    throw new Unreachable(
      "zsc has stopped. Everything that this page showed as saved is safe. " +
        "Run “zsc open” again, and go on in the tab that it opens.",
    );
  }
  if (response.ok) return response;
  const { detail } = await response.json().catch(() => ({}));
  const unexpected = `zsc could not do that (error ${response.status}). The window in which it runs may say more.`;
  throw new Error(typeof detail === "string" ? detail : (detail?.[0]?.msg ?? unexpected));
}

let latest = null;

const afterChanges = (send) => (latest ? latest.reply.then(send, send) : send());

// A request waits for the changes that were made before it. One that is repeated while on its way is sent once.
export function call(method, path, body) {
  const send = async () => (await request(method, path, body)).json();
  if (method === "GET") return afterChanges(send);
  const key = JSON.stringify([method, path, body]);
  if (key === latest?.key) return latest.reply;
  const reply = afterChanges(send).finally(() => {
    if (latest.reply === reply) latest = null;
  });
  latest = { key, reply };
  return reply;
}

export async function download(path) {
  const response = await afterChanges(() => request("GET", path));
  const [, encoded, plain] = response.headers.get("Content-Disposition").match(/filename(?:\*=utf-8''(.*)|="(.*)")/);
  const link = document.createElement("a");
  link.download = plain ?? decodeURIComponent(encoded);
  link.href = URL.createObjectURL(await response.blob());
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  return link.download;
}
