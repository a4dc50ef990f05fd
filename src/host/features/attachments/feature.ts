import { randomUUID } from 'node:crypto'
import { basename } from 'node:path'
import { disposeAsync } from '../../../common/disposable.ts'
import { getMessages } from '../../../common/localization.ts'
import { attachmentsService, MAX_ATTACHMENT_BYTES } from '../../../protocol/attachments.ts'
import type { AttachedContent, AttachmentSource } from '../../core/assistant/chat.ts'
import type { Feature, HostCore } from '../../core/core.ts'
import { type AttachedFile, createTurnContent, describeReductions } from './content.ts'
import { AttachmentDraft, toAttachmentSummary } from './draft.ts'
import { readAttachedFile } from './read-file.ts'
import { UploadTracker } from './upload-tracker.ts'
import { createAttachmentError, validateFileCount } from './validation.ts'

const messages = getMessages('attachments', 'feature')

export interface AttachmentsFeature extends Feature, AttachmentSource {
  /** The directory of the stored copies. */
  directory: string
  /** Adds a file to the draft. A failure is shown beside the draft's chips. */
  attachBytes(name: string, bytes: Buffer): Promise<void>
  /** Deletes the stored copies of the files pasted into `conversationId`. */
  deleteConversationFiles(conversationId: string): Promise<void>
}

type AttachmentsDependencies = Pick<
  HostCore,
  'paths' | 'log' | 'settings' | 'services' | 'server' | 'desktop' | 'assistant'
>

function createContent(text: string, files: AttachedFile[]): AttachedContent {
  const needsVision = files.some(({ inspection }) => inspection.kind === 'image' || inspection.kind === 'pdf')
  return {
    content: createTurnContent(text, files, true),
    attachments: files.map((file) => {
      const { kind: _kind, ...summary } = toAttachmentSummary(file)
      return { ...summary, path: file.path }
    }),
    fallback: needsVision
      ? { content: createTurnContent(text, files, false), notice: messages.visionUnsupported() }
      : undefined,
  }
}

export function createAttachments({
  paths,
  log,
  settings,
  services,
  assistant,
  server,
  desktop,
}: AttachmentsDependencies): AttachmentsFeature {
  const draft = new AttachmentDraft(paths.home, log, () => settings.current.attachments.maxMegabytes * 2 ** 20)
  const uploads = new UploadTracker(draft)
  const stagedFiles = new Map<string, AttachedFile>()

  async function stageFiles(
    files: string[],
    disconnectSignal: AbortSignal,
  ): Promise<{ ids: string[]; notices: string[] }> {
    const uniquePaths = [...new Set(files)]
    for (const [count, path] of uniquePaths.entries()) validateFileCount(basename(path), count)
    const filesById = new Map<string, AttachedFile>()
    for (const path of uniquePaths) filesById.set(randomUUID(), await readAttachedFile(path))
    disconnectSignal.throwIfAborted()
    for (const [id, file] of filesById) {
      stagedFiles.set(id, file)
      disconnectSignal.addEventListener('abort', () => stagedFiles.delete(id))
    }
    return { ids: [...filesById.keys()], notices: describeReductions([...filesById.values()]) }
  }

  const service = services.provide(attachmentsService, {
    state: () => uploads.state,
    commands: {
      beginUploads: ({ files }, { signal }) => {
        // The files may have been dropped on the pet while the panel is closed.
        if (!desktop.isQuickAskOpen) desktop.openPanel('chat')
        return uploads.begin(files, signal)
      },
      addPath: ({ id, path }) => uploads.receivePath(id, path),
      failUpload: ({ id, cause }) => uploads.fail(id, cause),
      remove: ({ id }) => uploads.remove([id]),
      clearErrors: () => uploads.resetErrors(),
      deleteSentCopies: () => draft.deleteSentCopies((id) => assistant.records.listPendingAttachmentPaths(id)),
      stage: ({ paths: files }, { signal }) => stageFiles(files, signal),
    },
  })
  uploads.changed.on(service.notifyChanged)
  server.addRoute('attachment', {
    maxBytes: MAX_ATTACHMENT_BYTES,
    handle: (body, query) => uploads.receive(query.get('id') ?? '', body),
  })

  async function collectAttachments(text: string, ids: string[], conversationId: string): Promise<AttachedContent> {
    const draftFiles = await draft.collect(ids, conversationId)
    const files = [...draftFiles, ...ids.flatMap((id) => stagedFiles.get(id) ?? [])]
    if (files.length < new Set(ids).size) throw createAttachmentError('unknownId', '')
    if (draftFiles.length > 0) {
      // A file that changed on disk may now have a different reduction than its chip displayed.
      const displayedReductions = draft.chips.filter(({ id }) => ids.includes(id)).map(({ reduction }) => reduction)
      uploads.resetErrors(describeReductions(files, displayedReductions))
      void uploads.remove(ids)
    }
    return createContent(text, files)
  }

  return {
    directory: draft.attachmentStore.rootDirectory,
    collect: collectAttachments,
    attachBytes: async (name, bytes) => {
      const [id] = uploads.begin([{ name, size: bytes.length, isDirectory: false }], new AbortController().signal)
      if (id) await uploads.receive(id, bytes)
    },
    switchDraft: (previousId, nextId) => draft.switchConversation(previousId, nextId),
    discardDraft: (conversationId) => draft.removeConversation(conversationId),
    reload: async (text, attachments) => {
      const files: AttachedFile[] = []
      for (const { name, path } of attachments) {
        if (!path) throw createAttachmentError('missing', name)
        files.push(await readAttachedFile(path, name))
      }
      return createContent(text, files)
    },
    deleteConversationFiles: (conversationId) => draft.attachmentStore.deleteConversationFiles(conversationId),
    [Symbol.asyncDispose]: () => disposeAsync(draft),
  }
}
