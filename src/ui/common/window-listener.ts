import { toDisposable } from '../../common/disposable.ts'

/** Adds `listener` to the window until the result is disposed. */
export function addWindowListener<Type extends keyof WindowEventMap>(
  type: Type,
  listener: (event: WindowEventMap[Type]) => unknown,
  options?: EventListenerOptions,
): Disposable {
  addEventListener(type, listener, options)
  return toDisposable(() => removeEventListener(type, listener, options))
}
