import { createHash } from 'node:crypto'
import { groupBy, uniq, upperFirst } from 'es-toolkit'
import { html, raw } from 'hono/html'
import type { ApiDocument, DescribedOperation, JsonSchema } from './openapi'

type Html = ReturnType<typeof html>
type Entry = DescribedOperation & { method: string; path: string }

const STYLE = `
:root { color-scheme: light dark; --line: light-dark(#dfe2e7, #30353d); --muted: light-dark(#555d6b, #a5adba) }
body { margin: 0 auto; max-width: 60rem; padding: 1rem 1.25rem 4rem; font: 15px/1.5 system-ui, sans-serif;
  background: light-dark(#fff, #121417); color: light-dark(#191c21, #e8eaee); overflow-wrap: anywhere }
a { color: light-dark(#3346c4, #a3b1ff) }
nav ul { display: flex; flex-wrap: wrap; gap: .5rem 1rem; padding: 0; list-style: none }
h2 { margin: 2rem 0 .5rem } h3 { margin: 1rem 0 .25rem; font-size: 1rem }
details { border-top: 1px solid var(--line); padding: .5rem 0 } summary { cursor: pointer }
summary b { display: inline-block; width: 4.25rem; font-size: .8rem }
summary span, small { color: var(--muted); font-size: .875rem; margin-left: .5rem }
code { font: .875rem ui-monospace, monospace }
section ul { margin: .25rem 0; padding-left: 1rem; list-style: none; border-left: 1px solid var(--line) }
`

/** The page runs no script and loads nothing. */
export const REFERENCE_POLICY = `default-src 'none'; frame-ancestors 'none'; style-src 'sha256-${createHash('sha256').update(STYLE).digest('base64')}'`

export function renderReference({ info, paths, components }: ApiDocument): Html {
  const entries = Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]): Entry => ({ ...operation, method: method.toUpperCase(), path })),
  )
  const groups = Object.entries(groupBy(entries, ({ tags }) => tags[0])).sort(([a], [b]) => a.localeCompare(b))
  return html`<!doctype html>
<html lang="en">
<head>
  <meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
  <title>${info.title}</title><style>${raw(STYLE)}</style>
</head>
<body><main>
  <h1>${info.title} <small>${info.version}</small></h1>
  <p>${info.description} For programs, this reference is <a href="/api/openapi.json">openapi.json</a>.</p>
  <nav aria-label="Subjects"><ul>
    ${groups.map(([tag]) => html`<li><a href="#${tag}">${upperFirst(tag)}</a></li>`)}
    <li><a href="#errors">Errors</a></li>
  </ul></nav>
  ${groups.map(([tag, group]) => html`<section><h2 id="${tag}">${upperFirst(tag)}</h2>${group.map(renderEntry)}</section>`)}
  <section><h2 id="errors">Errors</h2>${renderFields(components.schemas.Error)}</section>
</main></body>
</html>`
}

function renderEntry({ operationId, method, path, summary, parameters, requestBody, responses }: Entry): Html {
  const body = requestBody?.content['application/json']?.schema
  const answers = Object.entries(responses).filter(([status]) => status !== 'default')
  const [contentType, answer] = Object.entries(answers[0]?.[1].content ?? {})[0] ?? []
  const items = parameters.map(({ name, schema, required, in: place }) => renderField(name, schema, required, place))
  return html`<details id="${operationId}">
    <summary><b>${method}</b> <code>${path}</code> <span>${summary}</span></summary>
    ${items.length > 0 && html`<h3>Parameters</h3><ul>${items}</ul>`}
    ${body && html`<h3>Body</h3>${renderFields(body)}`}
    <h3>Answer <small>${answers.map(([status]) => status).join(' or ')}, ${contentType}</small></h3>
    ${answer && renderFields(answer.schema)}
  </details>`
}

function renderFields(schema: JsonSchema): Html[] {
  const { properties = {}, required = [] } = schema
  const fields = Object.entries(properties).map(([name, field]) =>
    renderField(name, field as JsonSchema, required.includes(name)),
  )
  const nested = [...variantsOf(schema), ...(schema.items ? [schema.items as JsonSchema] : [])].flatMap(renderFields)
  return fields.length > 0 ? [html`<ul>${fields}</ul>`] : nested
}

function renderField(name: string, schema: JsonSchema, required: boolean, place?: string): Html {
  const notes = [
    typeOf(schema),
    place && `in the ${place}`,
    !required && 'optional',
    schema.default !== undefined && `default ${JSON.stringify(schema.default)}`,
  ]
  return html`<li><code>${name}</code><small>${notes.filter(Boolean).join(', ')}</small> ${schema.description}${renderFields(schema)}</li>`
}

function typeOf(schema: JsonSchema): string {
  const variants = variantsOf(schema)
  if (variants.length > 0) return uniq(variants.map(typeOf)).join(' | ')
  const choices = schema.enum ?? (schema.const === undefined ? undefined : [schema.const])
  if (choices) return choices.map((choice) => JSON.stringify(choice)).join(' | ')
  if (schema.items) return `list of ${typeOf(schema.items as JsonSchema)}`
  return schema.format ?? [schema.type ?? 'any'].flat().join(' | ')
}

function variantsOf(schema: JsonSchema): JsonSchema[] {
  return schema.anyOf ?? schema.oneOf ?? []
}
