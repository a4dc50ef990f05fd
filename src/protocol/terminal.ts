import { z } from 'zod'
import { declareType, emptyInputSchema, type ServiceDefinition } from './service.ts'

/** The maximum `text` length of one `write` call. A longer paste is split into chunks. */
const MAX_INPUT_LENGTH = 65_536

const sizeSchema = z.object({ columns: z.int().min(2).max(1000), rows: z.int().min(1).max(1000) })

/**
 * A terminal has the user's full privileges, so the CLI cannot call this service, and output is sent only to the owning
 * page.
 */
export const terminalService = {
  name: 'terminal',
  state: undefined,
  events: declareType<{ output: string; address: string }>(),
  commands: {
    /** Opens the terminal window. In a browser, emits `address` with the URL to open instead. */
    open: { input: emptyInputSchema, output: declareType<void>() },
    /**
     * Runs `claude` for this page. Resolves when the handoff ends, with the exit code, or undefined if it was aborted.
     */
    run: { input: sizeSchema, output: declareType<number | undefined>() },
    write: { input: z.object({ text: z.string().max(MAX_INPUT_LENGTH) }), output: declareType<void>() },
    resize: { input: sizeSchema, output: declareType<void>() },
    /** Flow control: the page has rendered `length` more characters of output. */
    acknowledgeOutput: { input: z.object({ length: z.int().min(0) }), output: declareType<void>() },
    /** Terminates `claude`, closes the terminal window and opens the chat. */
    close: { input: emptyInputSchema, output: declareType<void>() },
  },
} as const satisfies ServiceDefinition
