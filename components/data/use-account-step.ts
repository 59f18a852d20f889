import { accountStep, type StepInput, type StepName, type StepOutput } from './account-step'
import { type Action, type ActionOptions, useAction } from './use-action'

export function useAccountStep<Name extends StepName>(
  name: Name,
  options?: ActionOptions<StepOutput<Name>>,
): Action<StepInput<Name>, StepOutput<Name>> {
  return useAction((input: StepInput<Name>) => accountStep(name, input), options)
}
