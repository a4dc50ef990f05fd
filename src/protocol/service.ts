import { z } from 'zod'

/**
 * The contract between the host and its clients: an observable state, events, and commands whose input the host
 * validates. Clients import it as a type, so page bundles contain no schemas.
 */
export interface ServiceDefinition {
  name: string
  state: unknown
  events: object
  commands: Record<string, CommandDefinition>
}

export interface CommandDefinition {
  input: z.ZodType
  output: unknown
  /**
   * Exposes the command to clients that authenticate with the secret on disk. Claude can read that secret, so such a
   * command may report state and request consent, but never grant it.
   */
  cli?: true
}

/** The input schema of a command with no parameters. */
export const emptyInputSchema = z.null().optional()

/** Declares a type that only the host produces, so it needs no runtime validation. Returns undefined. */
export function declareType<T>(): T {
  return undefined as T
}

export type CommandName<S extends ServiceDefinition> = keyof S['commands'] & string
export type EventName<S extends ServiceDefinition> = keyof S['events'] & string
export type CommandInput<S extends ServiceDefinition, C extends CommandName<S>> = z.input<S['commands'][C]['input']>
export type ValidatedCommandInput<S extends ServiceDefinition, C extends CommandName<S>> = z.output<
  S['commands'][C]['input']
>
export type CommandOutput<S extends ServiceDefinition, C extends CommandName<S>> = S['commands'][C]['output']

export type CommandResponse = { value: unknown } | { error: { message: string; code?: string; details?: unknown } }

/** The RPC functions that a client can call. */
export interface HostFunctions {
  call(service: string, command: string, input: unknown): Promise<CommandResponse>
  /** Sends the current state of `service`, if it has one, and then every state change and event. */
  subscribe(service: string): void
  /** Its reply shows that the host's event loop is running. */
  ping(): void
}

/** The RPC functions that the host calls on a client. */
export interface ClientFunctions {
  state(service: string, state: unknown): void
  event(service: string, name: string, payload: unknown): void
}
