// All that the database holds under STUDIO_SECRET, and what a change of that secret does with it. A test compares this
// with prisma/models, where the name of every column that a `SecretBox` seals begins with `sealed`.

/** Sealed again with the new secret. better-auth encrypts second factors with the key in `second_factor_key`. */
export const SEALED_COLUMNS: Record<string, string[]> = {
  agents: ['sealedKey', 'sealedEndpoint'],
  alert_webhooks: ['sealedUrl', 'sealedSecret'],
  conversation_entries: ['sealed'],
  mission_secrets: ['sealedValue'],
  providers: ['sealedKey'],
  registrations: ['sealedBody'],
  second_factor_key: ['sealed'],
  secret_check: ['sealed'],
  signing_keys: ['sealedJwk'],
  start_files: ['sealed', 'sealedConnections'],
  tool_servers: ['sealedUrl', 'sealedHeaders', 'sealedClient', 'sealedGrant'],
}

/** The same for JSON columns, in which the object under `key` has sealed values. */
export const SEALED_IN_JSON = [{ table: 'agents', column: 'definition', key: 'mcpServers' }]

/** What cannot be carried over, by table, and the statement that lets go of it. */
export const VOIDED: Record<string, string> = {
  // Their cookies are signed with a key that is derived from the secret.
  sessions: 'DELETE FROM sessions',
  // A flow lasts minutes, and is tied to the very texts that its server's columns had.
  tool_server_sign_ins: 'DELETE FROM tool_server_sign_ins',
  // Only the caller's own idempotency key opens these. The row stays, so that a repeat still creates nothing.
  idempotency_keys: 'UPDATE idempotency_keys SET "sealedSecret" = NULL WHERE "sealedSecret" IS NOT NULL',
}
