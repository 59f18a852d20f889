import { accountStep, type StepOutput } from '@/components/data/account-step'

async function read<Name extends 'readOptions' | 'readChallenge' | 'readSecurity'>(
  name: Name,
): Promise<StepOutput<Name>> {
  const result = await accountStep(name, {})
  if (!result.ok) throw new Error(result.error.message)
  return result.value
}

export const readOptions = (): Promise<StepOutput<'readOptions'>> => read('readOptions')
export const readChallenge = (): Promise<StepOutput<'readChallenge'>> => read('readChallenge')
export const readSecurity = (): Promise<StepOutput<'readSecurity'>> => read('readSecurity')
