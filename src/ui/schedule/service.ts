import { Bell, Sparkles } from 'lucide'
import type { scheduleService } from '../../protocol/schedule.ts'
import { hostClient } from '../common/host.ts'

export const scheduleClient = hostClient.getService<typeof scheduleService>('schedule')

export const JOB_KIND_ICONS = { reminder: Bell, prompt: Sparkles }
