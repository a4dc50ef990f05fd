import { getMessages } from './localization.ts'

/** Labels for job kinds, statuses and outcomes, shared by the page and the CLI. */
export const scheduleLabels = getMessages('schedule', 'labels')
