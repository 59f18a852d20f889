import { byIdSchema } from '@/lib/base/schemas'
import { secretAddressSchema, secretListSchema, setSecretSchema } from '@/lib/subjects/secrets/schemas'
import { deleteSecret, listSecrets, setSecret } from '@/lib/subjects/secrets/secrets'
import { operation } from '../operation'

export const secretOperations = {
  listSecrets: operation({
    http: 'GET /api/missions/{id}/secrets',
    summary: "List the names of a mission's secrets",
    input: byIdSchema,
    output: secretListSchema,
    run: listSecrets,
  }),
  setSecret: operation({
    http: 'PUT /api/missions/{id}/secrets/{name}',
    summary: 'Add a secret to a mission, or replace its value',
    input: setSecretSchema,
    output: secretListSchema,
    run: setSecret,
  }),
  deleteSecret: operation({
    http: 'DELETE /api/missions/{id}/secrets/{name}',
    summary: "Delete a mission's secret",
    input: secretAddressSchema,
    output: secretListSchema,
    run: deleteSecret,
  }),
}
