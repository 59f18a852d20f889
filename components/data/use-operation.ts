import type { InputOf, OperationName, OutputOf } from '@/lib/server/runtime'
import { perform } from './perform'
import { type Action, type ActionOptions, useAction } from './use-action'
import { useWorkspace } from './use-workspace'

export function useOperation<Name extends OperationName>(
  name: Name,
  options?: ActionOptions<OutputOf<Name>>,
): Action<InputOf<Name>, OutputOf<Name>> {
  const workspace = useWorkspace()
  return useAction((input: InputOf<Name>) => perform(workspace, name, input), options)
}
