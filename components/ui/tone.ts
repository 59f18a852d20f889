export type Tone = 'neutral' | 'accent' | 'info' | 'success' | 'warning' | 'danger'

export const TONE_TEXT: Record<Tone, string> = {
  neutral: 'text-muted',
  accent: 'text-accent',
  info: 'text-info',
  success: 'text-success',
  warning: 'text-warning',
  danger: 'text-danger',
}

export const TONE_SOFT: Record<Tone, string> = {
  neutral: 'bg-subtle',
  accent: 'bg-accent-soft',
  info: 'bg-info-soft',
  success: 'bg-success-soft',
  warning: 'bg-warning-soft',
  danger: 'bg-danger-soft',
}

export const TONE_SOLID: Record<Tone, string> = {
  neutral: 'bg-control',
  accent: 'bg-accent-solid',
  info: 'bg-info-solid',
  success: 'bg-success-solid',
  warning: 'bg-warning-solid',
  danger: 'bg-danger-solid',
}
