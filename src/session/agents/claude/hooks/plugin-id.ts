export const PLUGIN_NAME = 'bori-pet'

/** The plugin's key in Claude Code's `enabledPlugins` setting. */
export const PLUGIN_ID = `${PLUGIN_NAME}@skills-dir`
