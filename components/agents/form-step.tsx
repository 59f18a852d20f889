import type { ReactNode } from 'react'
import { Card } from '@/components/ui/card'

interface FormStepProps {
  /** Its place, in a form that is meant to be filled in order. */
  number?: number
  title: string
  description?: string
  children: ReactNode
}

/** A part of a long form. Its title stands beside its fields where there is room. */
export function FormStep({ number, title, description, children }: FormStepProps): ReactNode {
  return (
    <section aria-label={title} className="grid min-w-0 gap-x-8 gap-y-2.5 xl:grid-cols-[14rem_minmax(0,1fr)]">
      <div className="flex gap-2.5 xl:pt-3">
        {number && (
          <span
            aria-hidden
            className="grid size-5.5 shrink-0 place-items-center rounded-full bg-accent-soft font-semibold text-accent text-xs"
          >
            {number}
          </span>
        )}
        <div className="min-w-0">
          <h2 className="font-semibold">{title}</h2>
          {description && <p className="text-muted text-sm">{description}</p>}
        </div>
      </div>
      <Card className="flex flex-col gap-4 self-start">{children}</Card>
    </section>
  )
}
