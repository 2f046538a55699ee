// Calls to the server. A failure is an Error whose message can be shown as it is.

/** Empty and false parameters are left out. `=` and `,` stay readable, as in happy=0.7,sad=0.3. */
export function address(path, parameters = {}) {
  const given = Object.entries(parameters).flatMap(([name, value]) =>
    value ? [value].flat().map((each) => [name, each]) : [],
  );
  const query = String(new URLSearchParams(given)).replaceAll("%3D", "=").replaceAll("%2C", ",");
  return query ? `${path}?${query}` : path;
}

export async function call(path, parameters, options) {
  let response;
  try {
    response = await fetch(address(path, parameters), options);
  } catch {
    throw new Error("The server does not answer; check that “fontsearch serve” is running.");
  }
  if (response.ok) return response;
  const problem = await response.json().catch(() => ({}));
  throw new Error(problem.error ?? `The server answered ${response.status}; see its terminal.`);
}

export const get = async (path, parameters) => (await call(path, parameters)).json();

export const post = async (path, parameters, body) =>
  (await call(path, parameters, { method: "POST", body })).json();
