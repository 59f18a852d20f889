import type { Tone } from '@/components/ui/tone'

interface Series {
  key: string
  label: string
  tone: Tone
}

export interface Point {
  at: string
  /** By series. Null leaves a gap. */
  values: Record<string, number | null>
}

export interface PlotProps {
  /** Bars are stacked. */
  kind: 'bars' | 'lines'
  series: Series[]
  /** Oldest first. They are drawn evenly spaced. */
  points: Point[]
  /** Whether the axis may mark fractions. */
  decimals?: boolean
  formatValue(value: number): string
  formatTick(at: string): string
  formatTime(at: string): string
}
