import type { AndroidSettings } from '../../../../protocol/settings/android.ts'
import type { LinesCore } from '../provider.ts'

/** Writes those of `values` that differ from the current settings. */
export function saveAndroidSettings(settings: LinesCore['settings'], values: Partial<AndroidSettings>): void {
  for (const key of Object.keys(values) as (keyof AndroidSettings)[]) {
    if (values[key] !== settings.current.lines.android[key]) settings.set(`lines.android.${key}`, values[key])
  }
}
