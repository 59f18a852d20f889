import { readFileSync } from 'node:fs'

// Read from Linux's /proc, whose CPU times count in hundredths of a second.

export function memoryMb(pid: number, which: 'now' | 'peak'): number {
  const status = readFileSync(`/proc/${pid}/status`, 'utf8')
  return Math.round(Number(status.match(which === 'now' ? /VmRSS:\s+(\d+)/ : /VmHWM:\s+(\d+)/)?.[1]) / 1024)
}

export function cpuMs(pid: number): number {
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1]?.split(' ') ?? []
  return (Number(fields[11]) + Number(fields[12])) * 10
}
