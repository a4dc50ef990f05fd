import { z } from 'zod'
import type { AttachmentSummary } from './chat.ts'
import { declareType, emptyInputSchema, type ServiceDefinition } from './service.ts'

export const MAX_ATTACHMENT_BYTES = 20 * 1024 * 1024
export const MAX_ATTACHMENTS = 20

/** How a file is sent to Claude. For `file`, only its name, type and path are sent. */
export type AttachmentKind = 'image' | 'text' | 'pdf' | 'file'

/** The reason why a file is not sent to Claude in full. */
export type AttachmentReduction = 'pathOnly' | 'overBudget' | 'scaled' | 'firstFrame'

export interface AttachmentChip extends AttachmentSummary {
  id: string
  /** Undefined while the upload is in progress. */
  kind?: AttachmentKind
  reduction?: AttachmentReduction
}

export interface AttachmentsState {
  chips: AttachmentChip[]
  /** Error messages for the files of the latest paste, drop or message that were rejected or reduced. */
  errors: string[]
}

const fileMetadataSchema = z.object({ name: z.string().max(1024), size: z.number().min(0), isDirectory: z.boolean() })
const idSchema = z.object({ id: z.string() })

export const attachmentsService = {
  name: 'attachments',
  state: declareType<AttachmentsState>(),
  events: {},
  commands: {
    /**
     * Validates file metadata before any upload. Returns an id per file for the `attachment` route, or null if it is
     * rejected.
     */
    beginUploads: { input: z.object({ files: z.array(fileMetadataSchema) }), output: declareType<(string | null)[]>() },
    /**
     * Completes the upload `id` from a local `path` instead of its bytes. Returns false if the host cannot open `path`.
     */
    addPath: { input: idSchema.extend({ path: z.string() }), output: declareType<boolean>() },
    /** Reports that the page failed to read the file of the upload `id`. */
    failUpload: { input: idSchema.extend({ cause: z.string().max(200) }), output: declareType<void>() },
    remove: { input: idSchema, output: declareType<void>() },
    clearErrors: { input: emptyInputSchema, output: declareType<void>() },
    /** Deletes the stored copies of every conversation's sent attachments. */
    deleteSentCopies: { input: emptyInputSchema, output: declareType<void>() },
    /** Reads files by absolute path for one message of this client. They are not copied or added to the draft. */
    stage: {
      input: z.object({ paths: z.array(z.string()) }),
      output: declareType<{ ids: string[]; notices: string[] }>(),
      cli: true,
    },
  },
} as const satisfies ServiceDefinition
