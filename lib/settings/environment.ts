import { attempt } from 'es-toolkit'
import proxyAddress from 'proxy-addr'
import { z } from 'zod'
import { PROVIDER_KINDS } from '@/lib/base/provider-kinds'
import { NOT_A_PROXY, parseProxy } from '@/lib/net/proxies'
import { ssoVariables } from './sso'

const MIN_SECRET_LENGTH = 32
const MAX_COUNT = 2_000_000_000
const MAX_RETENTION_DAYS = 36_500

export const HOW_TO_MAKE_A_SECRET = 'Make one with "openssl rand -hex 32", keep it safe, and give it to every node.'

function wholeNumber(min: number, max: number): z.ZodType<number, string> {
  const error = `must be a whole number from ${min} to ${max}.`
  return z.string().regex(/^\d+$/, error).transform(Number).pipe(z.number(error).min(min, error).max(max, error))
}

function oneOf<const Value extends string>(values: Value[]): z.ZodType<Value, string> {
  return z
    .string()
    .toLowerCase()
    .pipe(z.enum(values, `must be one of ${values.join(', ')}.`))
}

function httpUrl(example: string): z.ZodURL {
  return z.url({ protocol: /^https?$/, abort: true, error: `must be an http or https address, such as ${example}.` })
}

function isHost(text: string): boolean {
  return z.ipv6().safeParse(text).success || (z.regexes.hostname.test(text) && URL.canParse(`http://${text}`))
}

const count = wholeNumber(1, MAX_COUNT)

const origin = httpUrl('https://studio.example.com')
  .transform((text) => new URL(text))
  .refine((url) => url.href === `${url.origin}/`, 'must have no path, query or password: Studio needs a whole origin.')
  .transform((url) => url.origin)

const addresses = z
  .string()
  .transform((text) => text.split(/[\s,]+/).filter(Boolean))
  .refine(
    (items) => attempt(() => proxyAddress.compile(items))[0] === null,
    'must list IP addresses or ranges, such as 127.0.0.1,10.0.0.0/8.',
  )

const proxy = z.string().refine(parseProxy, NOT_A_PROXY).optional()

/** Every variable that Studio reads. No message repeats a value, since several are secrets. */
export const environmentSchema = z.object({
  DATABASE_URL: z
    .string()
    .regex(/^postgres(ql)?:\/\//, 'must be a PostgreSQL address, such as postgres://studio:password@localhost/studio.')
    .optional(),
  STUDIO_DATA: z.string().default('data'),
  STUDIO_HOST: z
    .string()
    .transform((text) => text.replace(/^\[(.*)\]$/, '$1'))
    .refine(isHost, 'must be a host name or an IP address, with no port.')
    .default('127.0.0.1'),
  PORT: wholeNumber(0, 65_535).default(3000),
  STUDIO_URL: origin.optional(),
  STUDIO_SECRET: z
    .string()
    .min(MIN_SECRET_LENGTH, `must have at least ${MIN_SECRET_LENGTH} characters. ${HOW_TO_MAKE_A_SECRET}`)
    .optional(),
  STUDIO_API_RATE_PER_MINUTE: count.default(6000),
  STUDIO_MAX_ACTIONS_PER_MINUTE: count.default(30),
  STUDIO_MAX_TOKENS_PER_DAY: count.default(200_000),
  STUDIO_MAX_CONCURRENT_TASKS: count.default(5),
  STUDIO_ADMIN_STARTS_PER_MINUTE: count.default(60),
  STUDIO_MEMBER_STARTS_PER_MINUTE: count.default(30),
  STUDIO_TRUSTED_PROXIES: addresses.default([]),
  STUDIO_RETENTION_DAYS: wholeNumber(1, MAX_RETENTION_DAYS).optional(),
  STUDIO_LOG_LEVEL: oneOf(['debug', 'info', 'warn', 'error', 'silent']).default('info'),
  HTTP_PROXY: proxy,
  HTTPS_PROXY: proxy,
  http_proxy: proxy,
  https_proxy: proxy,
  AI_PROVIDER: oneOf([...PROVIDER_KINDS]).optional(),
  AI_BASE_URL: httpUrl('http://127.0.0.1:8080/v1').optional(),
  AI_API_KEY: z.string().optional(),
  AI_MODEL: z.string().optional(),
  SMTP_URL: z
    .url({ protocol: /^smtps?$/, error: 'must be a mail server, such as smtps://user:password@mail.example.com.' })
    .optional(),
  SMTP_FROM: z.string().includes('@', 'must be a mail address, such as studio@example.com.').optional(),
  ...ssoVariables,
})

export type Environment = z.infer<typeof environmentSchema>
