import { commonMessages } from './common-messages.ts'
import { showToast, toastOnError } from './toast.ts'

export function copyToClipboard(text: string): void {
  void toastOnError(navigator.clipboard.writeText(text).then(() => showToast(commonMessages.copied())))
}
