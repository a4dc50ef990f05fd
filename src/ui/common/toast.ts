import { Emitter } from '../../common/emitter.ts'
import { getErrorMessage } from '../../common/errors.ts'

export interface ToastMessage {
  text: string
  isError: boolean
}

/** Emits each toast to the page's `bori-toast` element. */
export const toastEmitter = new Emitter<ToastMessage>()

export const showToast = (text: string): void => toastEmitter.emit({ text, isError: false })

/** Resolves with the value of `promise`. If it rejects, shows the error as a toast and resolves with undefined. */
export function toastOnError<T>(promise: Promise<T>): Promise<T | undefined> {
  return promise.catch((error) => void toastEmitter.emit({ text: getErrorMessage(error), isError: true }))
}
