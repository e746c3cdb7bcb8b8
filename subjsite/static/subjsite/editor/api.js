/** Call the REST API. Resolves to {status, body}; the status is 0 if no answer came. */
export async function call(method, path, body, patience = 20_000) {
  // The cookie, not the page, has the current token after the user has signed in again in another tab.
  const token = /(?:^|; )subjsite_csrf=([^;]*)/.exec(document.cookie)?.[1] ?? "";
  try {
    const answer = await fetch(`/api/v1/${path}`, {
      method,
      headers: { "Content-Type": "application/json", "X-CSRFToken": token },
      body: body && JSON.stringify(body),
      signal: AbortSignal.timeout(patience),
    });
    return { status: answer.status, body: answer.status === 204 ? null : await answer.json() };
  } catch {
    return { status: 0, body: { detail: "The server cannot be reached." } };
  }
}

/** crypto.randomUUID is missing on plain HTTP, which lab servers use. */
export const randomKey = () => [...crypto.getRandomValues(new Uint8Array(16))].map((byte) => byte.toString(16).padStart(2, "0")).join("");
