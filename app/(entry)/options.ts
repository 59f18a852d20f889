import { accountStep, type StepOutput } from '@/components/data/account-step'

export async function readOptions(): Promise<StepOutput<'readOptions'>> {
  const result = await accountStep('readOptions', {})
  if (!result.ok) throw new Error(result.error.message)
  return result.value
}
