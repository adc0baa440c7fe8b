version: 2
layout:
  description: tau2-bench's results
  when: has(row.simulations)
  rows: row.simulations
  fields:
    id: row.task_id
    repeat: row.trial
    correct: row.reward_info.reward > 0.999999
    error: row.?reward_info.orValue(null) == null || row.reward_info.?reward.orValue(null) == null
    model: parent.info.agent_info.llm
