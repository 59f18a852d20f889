'use client'

import { mapValues } from 'es-toolkit'
import { Braces } from 'lucide-react'
import { useTranslations } from 'next-intl'
import { createContext, type ReactNode, use, useRef } from 'react'
import { useRead } from '@/components/data/use-read'
import { Button } from '@/components/ui/button'
import { useControl } from '@/components/ui/field'
import { Menu, MenuItem, MenuSeparator } from '@/components/ui/menu'
import { MINUTE } from '@/lib/base/time'
import {
  fillText,
  findUnknownPlaceholder,
  PLACEHOLDER_NAMES,
  type PlaceholderName,
  type PlaceholderValues,
  placeholdersIn,
  placeholderText,
  SECRET_PREFIX,
} from '@/lib/forms/placeholders'
import { findSecretProblem } from '@/lib/forms/secret-names'
import type { InputOf } from '@/lib/server/runtime'

const MAX_PREVIEW_LENGTH = 1000
const DATE_NAMES: PlaceholderName[] = ['date', 'yesterday']

/** The run whose values are previewed. */
export type PreviewedRun = InputOf<'previewPlaceholders'>

/** Null while the values are being read, and undefined where no placeholder is filled in, as in an answer. */
const PreviewContext = createContext<{ values: PlaceholderValues; caption: string } | null | undefined>(undefined)

/** The mission whose secrets an input may name, and the kind of agent that would get them. */
export interface SecretScope {
  missionId: string | null
  agentKind?: string
}

/** Null until the mission's secrets are read, and for someone who may not use them. */
const SecretsContext = createContext<{ names: string[]; agentKind: string } | null>(null)

interface PlaceholderPreviewProps extends SecretScope {
  run: PreviewedRun
  children: ReactNode
}

/** Gives the controls inside it the values to preview, and the secrets to offer. */
export function PlaceholderPreview({ run, missionId, agentKind = '', children }: PlaceholderPreviewProps): ReactNode {
  const listed = useRead('listSecrets', { id: missionId ?? '' }, { enabled: missionId !== null, everyMs: MINUTE })
  const usable = listed.data && !listed.isPlaceholderData && !listed.data.blocked.edit ? listed.data.items : null
  const secrets = usable && { names: usable.map(({ name }) => name), agentKind }
  const t = useTranslations('placeholders')
  const { data } = useRead('previewPlaceholders', run, { everyMs: MINUTE })
  const preview = data && {
    values: data.values,
    caption: t('preview', { when: run.slot ? 'slot' : 'now', zone: data.timezone.replaceAll('_', ' ') }),
  }
  return (
    <PreviewContext value={preview ?? null}>
      <SecretsContext value={secrets}>{children}</SecretsContext>
    </PreviewContext>
  )
}

interface WithPlaceholdersProps {
  value: string
  onChange(value: string): void
  /** A date is offered only the placeholders that are dates, and each replaces the whole value. */
  isDate?: boolean
  /** What to preview, when that is not simply the value filled in. */
  fill?(values: PlaceholderValues): string
  /** The control that holds the value. */
  children: ReactNode
}

/** Adds to a field's control a menu that inserts a placeholder, and a preview of what the agent would get. */
export function WithPlaceholders({ value, onChange, isDate, fill, children }: WithPlaceholdersProps): ReactNode {
  const t = useTranslations('placeholders')
  const { id = '' } = useControl()
  const secretsText = useTranslations('secrets')
  const secrets = use(SecretsContext)
  const offered = !secrets || isDate || secrets.agentKind === 'builtin' ? [] : secrets.names
  const caret = useRef<number | null>(null)
  const control = (): HTMLInputElement | null => document.getElementById(id) as HTMLInputElement | null

  function insert(name: string): void {
    const [start, end] = isDate ? [0, value.length] : [control()?.selectionStart, control()?.selectionEnd]
    const head = value.slice(0, start ?? value.length) + placeholderText(name)
    caret.current = head.length
    onChange(head + value.slice(end ?? value.length))
  }

  function resumeTyping(event: Event): void {
    if (caret.current === null) return
    event.preventDefault()
    control()?.focus()
    control()?.setSelectionRange(caret.current, caret.current)
    caret.current = null
  }

  if (use(PreviewContext) === undefined) return children
  const hasPlaceholders = placeholdersIn(value).length > 0
  return (
    <>
      <div className="flex items-start gap-1">
        {children}
        <Menu
          onCloseAutoFocus={resumeTyping}
          trigger={
            <Button variant="ghost" icon={<Braces />} title={t('insert')} className="shrink-0 px-2">
              <span className="sr-only">{t('insert')}</span>
            </Button>
          }
        >
          {(isDate ? DATE_NAMES : PLACEHOLDER_NAMES).map((name) => (
            <PlaceholderItem key={name} name={name} onSelect={() => insert(name)} />
          ))}
          {offered.length > 0 && <MenuSeparator />}
          {offered.map((name) => (
            <MenuItem key={name} onSelect={() => insert(SECRET_PREFIX + name)}>
              {secretsText('menuItem', { name })}
            </MenuItem>
          ))}
          {isDate && hasPlaceholders && <MenuItem onSelect={() => onChange('')}>{t('fixedDate')}</MenuItem>}
        </Menu>
      </div>
      {hasPlaceholders && <FilledText value={value} fill={fill} />}
    </>
  )
}

function PlaceholderItem({ name, onSelect }: { name: PlaceholderName; onSelect(): void }): ReactNode {
  const t = useTranslations('placeholders')
  const value = use(PreviewContext)?.values[name]
  return (
    <MenuItem onSelect={onSelect}>
      {t(`name.${name}`)}
      <span className="block truncate text-muted text-xs">
        {value === '' ? t('empty') : value?.slice(0, MAX_PREVIEW_LENGTH)}
      </span>
    </MenuItem>
  )
}

function FilledText({ value, fill }: Pick<WithPlaceholdersProps, 'value' | 'fill'>): ReactNode {
  const t = useTranslations()
  const preview = use(PreviewContext)
  const isRefused = useControl()['aria-invalid']
  const secrets = use(SecretsContext)
  const unknown =
    findUnknownPlaceholder({ value }) ?? (secrets && findSecretProblem({ value }, secrets.agentKind, secrets.names))
  // The field shows the server's refusal, which has the same words.
  if (unknown) return !isRefused && <p className="text-warning text-xs">{t(unknown.key, unknown.values)}</p>
  if (!preview) return null

  const values = mapValues(preview.values, (text = '') =>
    text.length > MAX_PREVIEW_LENGTH ? `${text.slice(0, MAX_PREVIEW_LENGTH)}…` : text,
  )
  return (
    <figure className="rounded-md bg-subtle px-2.5 py-1.5 text-xs leading-4.5">
      <figcaption className="text-muted">{preview.caption}</figcaption>
      <p className="wrap-anywhere whitespace-pre-wrap">
        {(fill ? fill(values) : fillText(value, values)) || t('placeholders.empty')}
      </p>
    </figure>
  )
}
