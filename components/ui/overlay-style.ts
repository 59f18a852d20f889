export const POPUP_STYLE = 'z-50 rounded-lg border bg-raised text-sm shadow-overlay motion-safe:animate-appear'

export const OPTION_STYLE =
  'flex min-h-8 cursor-pointer select-none items-center gap-2 rounded-md px-2 py-1.5 outline-none [&>svg]:size-3.5 [&>svg]:shrink-0'
