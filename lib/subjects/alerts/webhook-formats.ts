/** `standard` is signed JSON. The others are chats, whose address is their secret. */
export const WEBHOOK_FORMATS = ['standard', 'slack', 'teams', 'discord'] as const

/** Slack's and Discord's own hosts, less Discord's Slack-compatible address, and those of Teams workflows. */
const CHAT_URLS = [
  ['slack', /^https:\/\/hooks\.slack\.com\/services\//i],
  ['discord', /^https:\/\/(\w+\.)?discord(app)?\.com\/api\/(v\d+\/)?webhooks\/\d+\/[\w-]+\/?(\?|$)/i],
  ['teams', /^https:\/\/[\w.-]+\.(logic\.azure|api\.powerplatform|webhook\.office)\.com[:/]/i],
] as const

/** The chat that a pasted address looks like, so that a form can choose its format. */
export function formatOfUrl(url: string): (typeof WEBHOOK_FORMATS)[number] | undefined {
  return CHAT_URLS.find(([, pattern]) => pattern.test(url.trim()))?.[0]
}
