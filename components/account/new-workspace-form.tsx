'use client'

import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { useAccountStep } from '@/components/data/use-account-step'
import { Button, ButtonLink } from '@/components/ui/button'
import { Field } from '@/components/ui/field'
import { Form, textOf } from '@/components/ui/form'
import { Input } from '@/components/ui/input'

export function NewWorkspaceForm(): ReactNode {
  const t = useTranslations('signIn.newWorkspace')
  const ui = useTranslations('ui')
  const create = useAccountStep('createWorkspace', { goTo: ({ slug }) => `/w/${slug}` })
  return (
    <Form
      action={create}
      toInput={(data) => ({ name: textOf(data, 'name'), slug: textOf(data, 'slug').trim() || undefined })}
      footer={
        <>
          <Button type="submit" variant="primary" pending={create.pending}>
            {t('submit')}
          </Button>
          <ButtonLink href="/">{ui('cancel')}</ButtonLink>
        </>
      }
    >
      <Field name="name" label={t('name')}>
        <Input required autoComplete="off" />
      </Field>
      <Field name="slug" label={t('slug')} hint={t('slugHint')} optional>
        <Input autoComplete="off" autoCapitalize="none" />
      </Field>
    </Form>
  )
}
