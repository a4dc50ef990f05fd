import { z } from 'zod'
import { declareType, emptyInputSchema, type ServiceDefinition } from './service.ts'

/** The most characters of a note that Claude saves at a time, and that the note page displays. */
export const MAX_NOTE_LENGTH = 200_000

const linkSchema = z.string().min(1).max(1000)
const linkInputSchema = z.object({ link: linkSchema })

export interface NoteView {
  /** The path relative to the vault, without `.md`. */
  link: string
  title: string
  body: string
  isTruncated: boolean
  tags: string[]
  sources: string[]
  /** Changes with any edit of the body other than the status of a task. */
  revision: string
  vault: string
  opensInObsidian: boolean
}

export interface VaultSetup {
  /** The vaults that Obsidian lists and that exist, most recently opened first. */
  knownVaults: { name: string; directory: string }[]
  directory: string
  isBuiltIn: boolean
  opensInObsidian: boolean
  /** Why `directory` cannot be used. */
  errorMessage?: string
}

export const vaultService = {
  name: 'vault',
  state: undefined,
  events: {},
  commands: {
    /** Opens the note in Obsidian if the vault is registered there or `forceObsidian` is set, else in the panel. */
    open: { input: linkInputSchema.extend({ forceObsidian: z.boolean().default(false) }), output: declareType<void>() },
    /** Opens `link` in the panel, resolved relative to the note `sourceLink` if one is given. */
    followLink: { input: linkInputSchema.extend({ sourceLink: linkSchema.optional() }), output: declareType<void>() },
    /** Returns to the previous note, or to the page from which the first one was opened. */
    goBack: { input: emptyInputSchema, output: declareType<void>() },
    /** Returns the id of the current history entry, which is the same after `goBack` or a reload. */
    getHistoryEntryId: { input: emptyInputSchema, output: declareType<string>() },
    read: { input: linkInputSchema, output: declareType<NoteView>() },
    /** Returns a `data:` URL of the image `target`, which the note `link` embeds. */
    readImage: { input: linkInputSchema.extend({ target: linkSchema }), output: declareType<string>() },
    listTagged: {
      input: z.object({ tag: linkSchema }),
      output: declareType<{ links: string[]; totalCount: number }>(),
    },
    /** `lineIndex` counts from the start of the body. Rejects if the note's revision is no longer `revision`. */
    setTaskDone: {
      input: linkInputSchema.extend({ revision: z.string().max(100), lineIndex: z.int().min(0), isDone: z.boolean() }),
      output: declareType<void>(),
    },
    getSetup: { input: emptyInputSchema, output: declareType<VaultSetup>() },
    /** Saves `path` as `vault.folder`. Rejects unless it is empty or a readable directory. */
    setDirectory: { input: z.object({ path: z.string().trim().max(4096) }), output: declareType<void>() },
  },
} as const satisfies ServiceDefinition
