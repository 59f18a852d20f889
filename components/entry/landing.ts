import type { Landing } from '@/lib/server/runtime'

const OWN_ORIGIN = 'http://studio.invalid'

export function landingPath({ workspace }: Landing): string {
  return workspace ? `/w/${workspace}` : '/account'
}

/** Where to go after signing in. Anyone can write the parameter, so it may only name a page of Studio. */
export function returnPath(next = '/'): string {
  const url = URL.canParse(next, OWN_ORIGIN) ? new URL(next, OWN_ORIGIN) : undefined
  return url?.origin === OWN_ORIGIN && !url.pathname.startsWith('//') ? url.pathname + url.search : '/'
}
