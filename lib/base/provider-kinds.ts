export const PROVIDER_KINDS = ['openai', 'anthropic', 'google', 'azure', 'mistral', 'openai-compatible'] as const

export type ProviderKind = (typeof PROVIDER_KINDS)[number]

/** Where each kind is reached unless it is given a base URL. The kinds that are missing here need one. */
export const DEFAULT_BASE_URLS: Partial<Record<ProviderKind, string>> = {
  openai: 'https://api.openai.com/v1',
  anthropic: 'https://api.anthropic.com/v1',
  google: 'https://generativelanguage.googleapis.com/v1beta',
  mistral: 'https://api.mistral.ai/v1',
}

/** Stands for the provider of the AI_ variables where a call takes a provider's id. */
export const DEFAULT_PROVIDER_ID = 'default'

const OLLAMA_PORT = '11434'

/** Whether the provider seems to be Ollama, which cuts long prompts without saying so. */
export function looksLikeOllama({ name, baseUrl }: { name: string; baseUrl: string | null }): boolean {
  return /ollama/i.test(`${name} ${baseUrl}`) || Boolean(baseUrl?.includes(`:${OLLAMA_PORT}`))
}
