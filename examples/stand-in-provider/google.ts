import { type Api, DEFAULT_USAGE, pieces, type Refusal, SIGNATURE, unknownField } from './api'

interface Part {
  functionCall?: object
  functionResponse?: object
  thoughtSignature?: string
}

interface Body {
  contents: { parts: Part[] }[]
  generationConfig?: { thinkingConfig?: { thinkingLevel?: string } }
  tools?: { functionDeclarations?: { parameters?: object }[] }[]
}

const FIELDS = 'contents systemInstruction generationConfig safetySettings tools toolConfig cachedContent serviceTier'
const STATUSES: Record<number, string> = {
  400: 'INVALID_ARGUMENT',
  401: 'UNAUTHENTICATED',
  404: 'NOT_FOUND',
  429: 'RESOURCE_EXHAUSTED',
  503: 'UNAVAILABLE',
}

/** Gemini 3 wants the first call of each step back with its signature, or with the documented stand-in for one. */
export function checkSignature(model: string, signature: string | undefined): Refusal | undefined {
  if (!model.includes('gemini-3')) return undefined
  if (!signature) return [400, 'Function call is missing a thought_signature in functionCall parts.']
  return [SIGNATURE, 'skip_thought_signature_validator'].includes(signature)
    ? undefined
    : [400, 'Corrupted thought signature.']
}

export const google: Api<Body> = {
  root: '/v1beta',
  callPath: /^\/models\/[^/]+:(streamGenerateContent|generateContent)$/,
  keyOf: (headers) => headers['x-goog-api-key'],
  check({ body, path }) {
    const { contents, tools = [], generationConfig } = body
    const schemas = JSON.stringify(tools.map((tool) => tool.functionDeclarations?.map(({ parameters }) => parameters)))
    const extra = unknownField(body, FIELDS) ?? schemas.match(/"(\$schema|\$ref|additionalProperties)":/)?.[1]
    if (extra) return [400, `Invalid JSON payload received. Unknown name "${extra}": Cannot find field.`]
    if (generationConfig?.thinkingConfig?.thinkingLevel && path.includes('gemini-2')) {
      return [400, 'Thinking level is not supported for this model.']
    }
    const refusals = contents.map(({ parts }, index): Refusal | undefined => {
      const calls = parts.filter(({ functionCall }) => functionCall)
      if (calls.length === 0) return undefined
      if (contents[index + 1]?.parts.filter(({ functionResponse }) => functionResponse).length !== calls.length) {
        return [
          400,
          'Please ensure that the number of function response parts is equal to the number of function call parts.',
        ]
      }
      return checkSignature(path, calls[0]?.thoughtSignature)
    })
    return refusals.find(Boolean)
  },
  answer({ text, thinking, calls = [], cut, finish, usage: counts = DEFAULT_USAGE }) {
    const thoughts = thinking ? [{ text: thinking, thought: true }] : []
    const functionCalls = calls.map(([name, args], index) => ({
      functionCall: { name, args },
      ...(index === 0 && { thoughtSignature: SIGNATURE }),
    }))
    // Half of the output is thinking, where there is any.
    const thoughtsTokenCount = thinking && counts ? Math.floor(counts[1] / 2) : 0
    const usageMetadata = counts && {
      promptTokenCount: counts[0],
      cachedContentTokenCount: counts[2],
      candidatesTokenCount: counts[1] - thoughtsTokenCount,
      thoughtsTokenCount,
      totalTokenCount: counts[0] + counts[1],
    }
    const finishReason = finish ?? (cut ? 'MAX_TOKENS' : 'STOP')
    const candidate = (parts: object[]): object => ({ index: 0, content: { role: 'model', parts } })
    const last = (parts: object[]): object => ({ candidates: [{ ...candidate(parts), finishReason }], usageMetadata })
    const parts = [...thoughts, ...pieces(text).map((piece) => ({ text: piece })), ...functionCalls]
    return {
      whole: last([...thoughts, ...(text ? [{ text }] : []), ...functionCalls]),
      events: parts.map((part) => ({ candidates: [candidate([part])] })),
      closing: [last([{ text: '' }])],
    }
  },
  errorBody: (code, message) => ({ error: { code, message, status: STATUSES[code] ?? 'INTERNAL' } }),
  modelList: (models) => ({
    models: models.map((id) => ({ name: `models/${id}`, supportedGenerationMethods: ['generateContent'] })),
  }),
}
