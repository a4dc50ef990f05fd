/** `untilMs` is absent until the user shows the pet. */
export type HideReason = { kind: 'user'; untilMs?: number } | { kind: 'fullScreen' }

export interface HideState {
  /** Undefined while the pet is shown. */
  reason?: HideReason
  isUnderFullScreen: boolean
}

export type HideEvent =
  | { kind: 'hide'; untilMs?: number }
  | { kind: 'show' }
  | { kind: 'fullScreen'; isUnderFullScreen: boolean }
  | { kind: 'clock'; nowMs: number }

/** The user's choice outranks the full-screen state, which acts only when it changes or a timed hide ends. */
export function reduceHideState(state: HideState, event: HideEvent): HideState {
  const { reason, isUnderFullScreen } = state
  switch (event.kind) {
    case 'hide':
      return { isUnderFullScreen, reason: { kind: 'user', untilMs: event.untilMs } }
    case 'show':
      return { isUnderFullScreen }
    case 'fullScreen': {
      if (event.isUnderFullScreen === isUnderFullScreen) return state
      const automaticReason = event.isUnderFullScreen ? ({ kind: 'fullScreen' } as const) : undefined
      return { isUnderFullScreen: event.isUnderFullScreen, reason: reason?.kind === 'user' ? reason : automaticReason }
    }
    case 'clock': {
      const hasExpired = reason?.kind === 'user' && reason.untilMs !== undefined && event.nowMs >= reason.untilMs
      return hasExpired ? { isUnderFullScreen, reason: isUnderFullScreen ? { kind: 'fullScreen' } : undefined } : state
    }
  }
}
