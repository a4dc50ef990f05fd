// Chromium 124 lacks the symbol. This is the fallback that compiled `using` declarations look for.
// A module that declares a `[Symbol.dispose]` method for that runtime must import this one.
;(Symbol as { dispose?: symbol }).dispose ??= Symbol.for('Symbol.dispose')

export function toDisposable(cleanUp: () => unknown): Disposable {
  return { [Symbol.dispose]: () => void cleanUp() }
}

/** Disposes a resource whose lifetime is not a block scope. Does nothing for undefined. */
export function dispose(resource: Disposable | undefined): void {
  resource?.[Symbol.dispose]()
}

/** Disposes `resources` once, in reverse order, then rethrows the first error. For runtimes without `DisposableStack`. */
export function combineDisposables(...resources: Disposable[]): Disposable {
  return toDisposable(() => {
    const errors: unknown[] = []
    for (const resource of resources.splice(0).reverse()) {
      try {
        dispose(resource)
      } catch (error) {
        errors.push(error)
      }
    }
    if (errors.length > 0) throw errors[0]
  })
}

/** Like `dispose`, for an asynchronous resource. */
export async function disposeAsync(resource: AsyncDisposable | undefined): Promise<void> {
  await resource?.[Symbol.asyncDispose]()
}
