import { getMessages } from '../../common/localization.ts'
import { showToast, toastOnError } from '../common/toast.ts'
import { attachFiles, getTransferFiles } from './service.ts'

const messages = getMessages('attachments', 'paste')

/** Attaches the files in the clipboard of `event`. Its text is also pasted, unless it only names those files. */
export function handlePaste(event: ClipboardEvent): void {
  const { clipboardData } = event
  const files = getTransferFiles(clipboardData)
  if (!clipboardData || files.length === 0) return
  const lines = clipboardData
    .getData('text/plain')
    .split(/[\r\n]+/)
    .map((line) => line.trim())
  // A file manager adds each file's name or path, and a browser an image's URL.
  const isReference = (line: string): boolean =>
    /^(?:file|https?):\/\/\S+$/.test(line) || files.some(({ file }) => line.normalize().endsWith(file.name.normalize()))
  const hasText = lines.some((line) => line !== '' && !isReference(line))
  // Office programs copy a rendering of the text beside the text itself.
  if (hasText && clipboardData.types.includes('text/html')) {
    showToast(messages.textOnly())
    return
  }
  if (!hasText) event.preventDefault()
  void toastOnError(attachFiles(files))
}
