let screens: typeof nw.Screen.screens | undefined

/** Cached, since the getter is a synchronous call that blocks the thread of every page for about 4 ms. */
export function getScreens(): typeof nw.Screen.screens {
  screens ??= nw.Screen.screens
  return screens
}

export function watchScreens(onChange: () => void): void {
  nw.Screen.Init()
  for (const eventName of ['displayBoundsChanged', 'displayAdded', 'displayRemoved']) {
    nw.Screen.on(eventName, () => {
      screens = undefined
      onChange()
    })
  }
}
