// Talking to the server that `zsc open` started.

const token = new URLSearchParams(location.search).get("token");

export class Unreachable extends Error {}

async function request(method, path, body) {
  const isJson = body !== undefined && !(body instanceof Blob);
  const headers = { Authorization: `Bearer ${token}`, ...(isJson && { "Content-Type": "application/json" }) };
  const response = await fetch(`api/${path}`, { method, headers, body: isJson ? JSON.stringify(body) : body }).catch(
    () => null,
  );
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

export const call = async (method, path, body) => (await request(method, path, body)).json();

export async function download(path) {
  const response = await request("GET", path);
  const [, encoded, plain] = response.headers.get("Content-Disposition").match(/filename(?:\*=utf-8''(.*)|="(.*)")/);
  const link = document.createElement("a");
  link.download = plain ?? decodeURIComponent(encoded);
  link.href = URL.createObjectURL(await response.blob());
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  return link.download;
}
