import { cn } from './cn'

const VARIANTS = {
  primary: 'border-transparent bg-accent-solid text-on-solid shadow-xs hover:brightness-95',
  secondary: 'border-line-strong bg-surface text-ink shadow-xs hover:bg-subtle',
  ghost: 'border-transparent text-muted hover:bg-subtle hover:text-ink',
  danger: 'border-transparent bg-danger-solid text-on-solid shadow-xs hover:brightness-95',
}

const SIZES = { sm: 'h-7 min-w-7 px-2', md: 'h-8 min-w-8 px-3 pointer-coarse:h-10' }

export interface ButtonLook {
  variant?: keyof typeof VARIANTS
  size?: keyof typeof SIZES
  className?: string
}

export function buttonStyle({ variant = 'secondary', size = 'md', className }: ButtonLook = {}): string {
  return cn(
    'inline-flex shrink-0 items-center justify-center gap-1.5 whitespace-nowrap rounded-md border font-medium text-sm',
    '[&>svg]:size-3.5 [&>svg]:shrink-0',
    VARIANTS[variant],
    SIZES[size],
    className,
  )
}
