// The OpenAPI description as a page, with a box in which to try each GET that answers in JSON.

import { get } from "./api.js";
import { byId, el } from "./dom.js";

const EXAMPLES = {
  "/api/search": "?emotion=happy=0.7,sad=0.3&phrase=fish+dish&top=2",
  "/api/similar": "?font=Lora&top=2",
  "/api/font": "?font=Lora",
  "/api/tags": "?word=spooky&top=5",
};

const description = await get("/openapi.json");

const withCode = (text = "") =>
  text.split("`").map((piece, at) => (at % 2 ? el("code", {}, piece) : piece));

function resolved(schema) {
  if (schema.$ref) return description.components.schemas[schema.$ref.split("/").at(-1)];
  return schema.anyOf ? resolved(schema.anyOf[0]) : schema;
}

function typeOf(schema) {
  const { type, enum: choices, minimum, maximum } = resolved(schema);
  const facts = [choices?.join(" or ") ?? type, maximum && `${minimum} to ${maximum}`];
  if (schema.anyOf) facts.push("or null");
  if (schema.default && type !== "array") facts.push(`${schema.default} if not given`);
  return facts.filter(Boolean).join(", ");
}

function fields(schema) {
  const { properties = {}, items } = resolved(schema);
  if (items) return fields(items);
  const rows = Object.entries(properties).flatMap(([name, field]) => [
    el("dt", {}, el("code", {}, name)),
    el(
      "dd",
      {},
      el("span.quiet", {}, `${typeOf(field)}. `),
      withCode(field.description),
      fields(field),
    ),
  ]);
  return rows.length ? el("dl", {}, rows) : null;
}

function trial(path) {
  const field = el("input.field", {
    value: EXAMPLES[path] ?? "",
    "aria-label": `Query for ${path}`,
  });
  const answer = el("pre", { hidden: true, tabIndex: 0 });
  async function onsubmit(event) {
    event.preventDefault();
    const parameters = Object.fromEntries(new URLSearchParams(field.value));
    const json = await get(path, parameters).catch(({ message }) => ({ error: message }));
    answer.textContent = JSON.stringify(json, null, 2);
    answer.hidden = false;
  }
  return [el("form", { onsubmit }, field, el("button.button", {}, "Try it")), answer];
}

function endpoint(path, method, { description: about, parameters = [], requestBody, responses }) {
  const part = (title, schema) => (fields(schema) ? [el("h3", {}, title), fields(schema)] : null);
  const properties = Object.fromEntries(parameters.map(({ name, schema }) => [name, schema]));
  const answer = responses[200]?.content?.["application/json"]?.schema;
  return el(
    "section",
    {},
    el("h2", {}, el("span.quiet", {}, `${method.toUpperCase()} `), path),
    el("p", {}, withCode(about)),
    part("Parameters", { properties }),
    part("Body", Object.values(requestBody?.content ?? {})[0]?.schema ?? {}),
    part("Answer", answer ?? {}),
    method === "get" && answer ? trial(path) : null,
  );
}

for (const [path, methods] of Object.entries(description.paths)) {
  for (const [method, operation] of Object.entries(methods)) {
    byId("endpoints").append(endpoint(path, method, operation));
  }
}
