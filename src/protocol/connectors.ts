import { z } from 'zod'
import { declareType, type ServiceDefinition } from './service.ts'

export const CONNECTOR_PRESETS = ['zapier', 'notebooklm'] as const

export type ConnectorPreset = (typeof CONNECTOR_PRESETS)[number]

export type ConnectorHealth =
  | { state: 'untested' | 'testing' | 'off' | 'needsSignIn' }
  | { state: 'connected'; tools: string[] }
  | { state: 'failed'; error: string }

/** The public view of a connector, for pages and for Claude. It contains no secret values. */
export interface ConnectorView {
  name: string
  kind: 'stdio' | 'http'
  /** The command line, or the URL without its path and query, which may contain a token. */
  target: string
  secretNames: string[]
  health: ConnectorHealth
}

const nameSchema = z.string().max(200)
const secretsSchema = z.array(z.object({ name: nameSchema, value: z.string().max(16_384) })).max(50)

const draftSchema = z.object({
  name: nameSchema,
  /** A URL, a command line, or a server's JSON configuration as pasted from its README. */
  target: z.string().max(16_384),
  /** HTTP headers if `target` is a URL, environment variables if it is a command. */
  secrets: secretsSchema.default([]),
})

export type ConnectorDraft = z.output<typeof draftSchema>

/** An empty `target`, or a secret with an empty `value`, keeps the stored value. */
const editSchema = draftSchema.extend({ removedSecretNames: z.array(nameSchema).max(50).default([]) })

export type ConnectorEdit = z.output<typeof editSchema>

export const connectorsService = {
  name: 'connectors',
  state: declareType<{ connectors: ConnectorView[]; problem?: string }>(),
  events: {},
  commands: {
    /** Returns the connector's name, and tests the connector in the background. */
    add: { input: draftSchema, output: declareType<string>() },
    addPreset: {
      input: z.object({ preset: z.enum(CONNECTOR_PRESETS), token: z.string().max(16_384).default('') }),
      output: declareType<string>(),
    },
    /** Tests the edited connector in the background. */
    update: { input: editSchema, output: declareType<void>() },
    setEnabled: { input: z.object({ name: nameSchema, enabled: z.boolean() }), output: declareType<void>() },
    remove: { input: z.object({ name: nameSchema }), output: declareType<void>() },
    /** Without `name`, tests every connector whose state is `untested`. */
    test: { input: z.object({ name: nameSchema.optional() }), output: declareType<void>() },
  },
} as const satisfies ServiceDefinition
