/** The context menu's dimensions in CSS pixels. The host sizes the window from them before the page loads. */
export const MENU_LAYOUT = { width: 230, itemHeight: 32, separatorHeight: 9, padding: 7 }
