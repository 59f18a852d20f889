import { z } from 'zod'
import { labelSchema, lenient, messageSchema, soundList } from './text'

const MAX_SKILLS = 100
const MAX_LISTED = 20
const MAX_URL_LENGTH = 2000

export const CARD_PATH = '.well-known/agent-card.json'
export const A2A_VERSION_HEADER = 'a2a-version'

const BINDINGS = ['JSONRPC', 'HTTP+JSON'] as const

/** One address at which an agent takes tasks, in a binding and a version that Studio speaks. */
export interface CardInterface {
  url: string
  protocolBinding: (typeof BINDINGS)[number]
  protocolVersion: '1.0' | '0.3'
  tenant: string
}

export interface Card {
  name: string
  description: string
  skills: { name: string; description: string; examples: string[] }[]
  /** Version 1.0 first, and otherwise in the agent's order of preference. */
  interfaces: CardInterface[]
  takesJson: boolean
  needsCredentials: boolean
}

const textsSchema = soundList(messageSchema, MAX_LISTED)

const interfaceSchema = z.object({
  url: z.string().max(MAX_URL_LENGTH),
  protocolBinding: labelSchema,
  transport: labelSchema,
  protocolVersion: labelSchema,
  tenant: labelSchema,
})

/** Version 1.0 lists `supportedInterfaces`. Version 0.3 has its main one in the card itself. */
const cardSchema = z.object({
  name: labelSchema.pipe(z.string()),
  description: messageSchema,
  supportedInterfaces: soundList(interfaceSchema, MAX_LISTED),
  url: lenient(interfaceSchema.shape.url),
  preferredTransport: labelSchema,
  additionalInterfaces: soundList(interfaceSchema, MAX_LISTED),
  defaultInputModes: textsSchema,
  security: lenient(z.array(z.unknown())),
  securityRequirements: lenient(z.array(z.unknown())),
  skills: soundList(
    z.object({ name: labelSchema.pipe(z.string()), description: messageSchema, examples: textsSchema }),
    MAX_SKILLS,
  ),
})

/** What the Supervaizer SDK serves: a version 2 agent's card, any agent's card, and a controller's list of cards. */
const supervaizerSchema = z.union([
  z.object({ supervaizer: z.object({}) }),
  z.object({ api_endpoints: z.tuple([z.object({ name: z.string().startsWith('Supervaize') })], z.unknown()) }),
  z.object({ schema_version: z.literal('a2a_2023_v1') }),
])

export function isSupervaizerCard(document: unknown): boolean {
  return supervaizerSchema.safeParse(document).success
}

/** Null if the document is no card. It is lenient about whatever Studio does not need, as real cards are untidy. */
export function readCard(document: unknown, cardUrl: string): Card | null {
  const card = cardSchema.safeParse(document).data
  if (!card || !(card.url || card.supportedInterfaces?.length)) return null
  const offered = card.supportedInterfaces?.length
    ? card.supportedInterfaces
    : [{ url: card.url ?? '', transport: card.preferredTransport }, ...(card.additionalInterfaces ?? [])]
  const interfaces = offered.flatMap((each) => readInterface(each, cardUrl) ?? [])
  return {
    name: card.name,
    description: card.description ?? '',
    skills: (card.skills ?? []).map(({ name, description = '', examples = [] }) => ({ name, description, examples })),
    interfaces: interfaces.toSorted((one, other) => Number(other.protocolVersion) - Number(one.protocolVersion)),
    takesJson: (card.defaultInputModes ?? []).some((mode) => /json|^\*\/\*$/i.test(mode)),
    needsCredentials: Boolean(card.securityRequirements?.length || card.security?.length),
  }
}

function readInterface(offered: z.output<typeof interfaceSchema>, cardUrl: string): CardInterface | undefined {
  const binding = (offered.protocolBinding ?? offered.transport ?? 'JSONRPC').toUpperCase()
  const protocolBinding = BINDINGS.find((known) => known === binding)
  const major = Number.parseInt(offered.protocolVersion ?? '0', 10)
  const url = URL.parse(offered.url, cardUrl)
  if (!protocolBinding || !url || !/^https?:$/.test(url.protocol) || (major !== 0 && major !== 1)) return undefined
  // Many servers name the address that they listen on, which can only mean the host that served the card.
  if (url.hostname === '0.0.0.0' || url.hostname === '[::]') url.hostname = new URL(cardUrl).hostname
  return { url: url.href, protocolBinding, protocolVersion: major === 1 ? '1.0' : '0.3', tenant: offered.tenant ?? '' }
}

/** The interface to use at this origin. */
export function interfaceAt({ interfaces }: Card, origin: string): CardInterface | undefined {
  return interfaces.find(({ url }) => new URL(url).origin === origin)
}
