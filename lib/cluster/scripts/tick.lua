-- Keeps the timers going for a submitter, whose job must end on time even if there is no node.
-- Reply: the time until the next timer.

proceed_when_full()
sweep()
conclude()
return packed_next_due()
