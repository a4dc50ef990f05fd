/** A directory on this computer in which the user has run a session. */
export interface RecentProject {
  directory: string
  activeAt: number
}

/** The argument of the Sessions page that lists the recent projects. Any other is a formatted session key. */
export const NEW_SESSION_ROUTE = 'new'
