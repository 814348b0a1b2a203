/** How many calls the daemon takes at once. A caller that finds every slot claimed runs the one-shot client. */
export const SLOT_COUNT = 64;
