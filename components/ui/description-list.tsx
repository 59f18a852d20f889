import type { ReactNode } from 'react'

export function DescriptionList({ children }: { children: ReactNode }): ReactNode {
  return (
    <dl className="grid grid-cols-[fit-content(40%)_minmax(0,1fr)] items-baseline gap-x-6 gap-y-2.5 text-sm">
      {children}
    </dl>
  )
}

export function Description({ term, children }: { term: string; children: ReactNode }): ReactNode {
  return (
    <>
      <dt className="text-muted">{term}</dt>
      <dd>{children}</dd>
    </>
  )
}
