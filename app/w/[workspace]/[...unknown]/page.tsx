import { notFound } from 'next/navigation'

/** Keeps the workspace's navigation around a mistyped address. */
export default function UnknownPage(): never {
  notFound()
}
