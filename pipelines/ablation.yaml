# PIPELINE DEFINITION
# Name: sedlab-ablation
# Description: Train and score every arm and seed of a sedlab study.
# Inputs:
#    data: str [Default: '']
#    gpu_count: str [Default: 'auto']
#    image: str [Default: 'localhost/sedlab:0.1.0']
#    memory: str [Default: '8Gi']
#    node_selector: dict [Default: {}]
#    only: str [Default: '']
#    overrides: str [Default: '']
#    seeds: int [Default: 0.0]
#    store: str [Default: 's3://sedlab/store']
#    study: str [Default: 'demo']
#    tolerations: list [Default: []]
components:
  comp-choose-gpus:
    executorLabel: exec-choose-gpus
    inputDefinitions:
      parameters:
        asked:
          parameterType: STRING
        run_id:
          parameterType: STRING
        store:
          parameterType: STRING
    outputDefinitions:
      parameters:
        Output:
          parameterType: STRING
  comp-condition-42:
    dag:
      tasks:
        for-loop-43:
          componentRef:
            name: comp-for-loop-43
          dependentTasks:
          - list-pending-train-1
          inputs:
            parameters:
              pipelinechannel--gpu_count:
                componentInputParameter: pipelinechannel--gpu_count
              pipelinechannel--group:
                componentInputParameter: pipelinechannel--group
              pipelinechannel--image:
                componentInputParameter: pipelinechannel--image
              pipelinechannel--is-pending-train-1-Output:
                componentInputParameter: pipelinechannel--is-pending-train-1-Output
              pipelinechannel--list-pending-train-1-Output:
                taskOutputParameter:
                  outputParameterKey: Output
                  producerTask: list-pending-train-1
              pipelinechannel--memory:
                componentInputParameter: pipelinechannel--memory
              pipelinechannel--node_selector:
                componentInputParameter: pipelinechannel--node_selector
              pipelinechannel--store:
                componentInputParameter: pipelinechannel--store
              pipelinechannel--tolerations:
                componentInputParameter: pipelinechannel--tolerations
          iteratorPolicy:
            parallelismLimit: 8
          parameterIterator:
            itemInput: pipelinechannel--list-pending-train-1-Output-loop-item
            items:
              inputParameter: pipelinechannel--list-pending-train-1-Output
          taskInfo:
            name: for-loop-43
        list-pending-train-1:
          cachingOptions: {}
          componentRef:
            name: comp-list-pending-train-1
          inputs:
            parameters:
              base_image:
                runtimeValue:
                  constant: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
              group:
                componentInputParameter: pipelinechannel--group
              pipelinechannel--image:
                componentInputParameter: pipelinechannel--image
              run_id:
                runtimeValue:
                  constant: '{{$.pipeline_job_uuid}}'
              stage:
                runtimeValue:
                  constant: train-1
              store:
                componentInputParameter: pipelinechannel--store
          retryPolicy:
            backoffDuration: 30s
            backoffFactor: 1.0
            backoffMaxDuration: 31536000s
            maxRetryCount: 10
          taskInfo:
            name: list-pending-train-1
    inputDefinitions:
      parameters:
        pipelinechannel--gpu_count:
          parameterType: STRING
        pipelinechannel--group:
          parameterType: STRING
        pipelinechannel--image:
          parameterType: STRING
        pipelinechannel--is-pending-train-1-Output:
          parameterType: STRING
        pipelinechannel--memory:
          parameterType: STRING
        pipelinechannel--node_selector:
          parameterType: STRUCT
        pipelinechannel--store:
          parameterType: STRING
        pipelinechannel--tolerations:
          parameterType: LIST
  comp-condition-52:
    dag:
      tasks:
        for-loop-53:
          componentRef:
            name: comp-for-loop-53
          dependentTasks:
          - list-pending-train-2
          inputs:
            parameters:
              pipelinechannel--gpu_count:
                componentInputParameter: pipelinechannel--gpu_count
              pipelinechannel--group:
                componentInputParameter: pipelinechannel--group
              pipelinechannel--image:
                componentInputParameter: pipelinechannel--image
              pipelinechannel--is-pending-train-2-Output:
                componentInputParameter: pipelinechannel--is-pending-train-2-Output
              pipelinechannel--list-pending-train-2-Output:
                taskOutputParameter:
                  outputParameterKey: Output
                  producerTask: list-pending-train-2
              pipelinechannel--memory:
                componentInputParameter: pipelinechannel--memory
              pipelinechannel--node_selector:
                componentInputParameter: pipelinechannel--node_selector
              pipelinechannel--store:
                componentInputParameter: pipelinechannel--store
              pipelinechannel--tolerations:
                componentInputParameter: pipelinechannel--tolerations
          iteratorPolicy:
            parallelismLimit: 8
          parameterIterator:
            itemInput: pipelinechannel--list-pending-train-2-Output-loop-item
            items:
              inputParameter: pipelinechannel--list-pending-train-2-Output
          taskInfo:
            name: for-loop-53
        list-pending-train-2:
          cachingOptions: {}
          componentRef:
            name: comp-list-pending-train-2
          inputs:
            parameters:
              base_image:
                runtimeValue:
                  constant: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
              group:
                componentInputParameter: pipelinechannel--group
              pipelinechannel--image:
                componentInputParameter: pipelinechannel--image
              run_id:
                runtimeValue:
                  constant: '{{$.pipeline_job_uuid}}'
              stage:
                runtimeValue:
                  constant: train-2
              store:
                componentInputParameter: pipelinechannel--store
          retryPolicy:
            backoffDuration: 30s
            backoffFactor: 1.0
            backoffMaxDuration: 31536000s
            maxRetryCount: 10
          taskInfo:
            name: list-pending-train-2
    inputDefinitions:
      parameters:
        pipelinechannel--gpu_count:
          parameterType: STRING
        pipelinechannel--group:
          parameterType: STRING
        pipelinechannel--image:
          parameterType: STRING
        pipelinechannel--is-pending-train-2-Output:
          parameterType: STRING
        pipelinechannel--memory:
          parameterType: STRING
        pipelinechannel--node_selector:
          parameterType: STRUCT
        pipelinechannel--store:
          parameterType: STRING
        pipelinechannel--tolerations:
          parameterType: LIST
  comp-condition-62:
    dag:
      tasks:
        for-loop-63:
          componentRef:
            name: comp-for-loop-63
          dependentTasks:
          - list-pending-train-3
          inputs:
            parameters:
              pipelinechannel--gpu_count:
                componentInputParameter: pipelinechannel--gpu_count
              pipelinechannel--group:
                componentInputParameter: pipelinechannel--group
              pipelinechannel--image:
                componentInputParameter: pipelinechannel--image
              pipelinechannel--is-pending-train-3-Output:
                componentInputParameter: pipelinechannel--is-pending-train-3-Output
              pipelinechannel--list-pending-train-3-Output:
                taskOutputParameter:
                  outputParameterKey: Output
                  producerTask: list-pending-train-3
              pipelinechannel--memory:
                componentInputParameter: pipelinechannel--memory
              pipelinechannel--node_selector:
                componentInputParameter: pipelinechannel--node_selector
              pipelinechannel--store:
                componentInputParameter: pipelinechannel--store
              pipelinechannel--tolerations:
                componentInputParameter: pipelinechannel--tolerations
          iteratorPolicy:
            parallelismLimit: 8
          parameterIterator:
            itemInput: pipelinechannel--list-pending-train-3-Output-loop-item
            items:
              inputParameter: pipelinechannel--list-pending-train-3-Output
          taskInfo:
            name: for-loop-63
        list-pending-train-3:
          cachingOptions: {}
          componentRef:
            name: comp-list-pending-train-3
          inputs:
            parameters:
              base_image:
                runtimeValue:
                  constant: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
              group:
                componentInputParameter: pipelinechannel--group
              pipelinechannel--image:
                componentInputParameter: pipelinechannel--image
              run_id:
                runtimeValue:
                  constant: '{{$.pipeline_job_uuid}}'
              stage:
                runtimeValue:
                  constant: train-3
              store:
                componentInputParameter: pipelinechannel--store
          retryPolicy:
            backoffDuration: 30s
            backoffFactor: 1.0
            backoffMaxDuration: 31536000s
            maxRetryCount: 10
          taskInfo:
            name: list-pending-train-3
    inputDefinitions:
      parameters:
        pipelinechannel--gpu_count:
          parameterType: STRING
        pipelinechannel--group:
          parameterType: STRING
        pipelinechannel--image:
          parameterType: STRING
        pipelinechannel--is-pending-train-3-Output:
          parameterType: STRING
        pipelinechannel--memory:
          parameterType: STRING
        pipelinechannel--node_selector:
          parameterType: STRUCT
        pipelinechannel--store:
          parameterType: STRING
        pipelinechannel--tolerations:
          parameterType: LIST
  comp-condition-72:
    dag:
      tasks:
        for-loop-73:
          componentRef:
            name: comp-for-loop-73
          dependentTasks:
          - list-pending-train-4
          inputs:
            parameters:
              pipelinechannel--gpu_count:
                componentInputParameter: pipelinechannel--gpu_count
              pipelinechannel--group:
                componentInputParameter: pipelinechannel--group
              pipelinechannel--image:
                componentInputParameter: pipelinechannel--image
              pipelinechannel--is-pending-train-4-Output:
                componentInputParameter: pipelinechannel--is-pending-train-4-Output
              pipelinechannel--list-pending-train-4-Output:
                taskOutputParameter:
                  outputParameterKey: Output
                  producerTask: list-pending-train-4
              pipelinechannel--memory:
                componentInputParameter: pipelinechannel--memory
              pipelinechannel--node_selector:
                componentInputParameter: pipelinechannel--node_selector
              pipelinechannel--store:
                componentInputParameter: pipelinechannel--store
              pipelinechannel--tolerations:
                componentInputParameter: pipelinechannel--tolerations
          iteratorPolicy:
            parallelismLimit: 8
          parameterIterator:
            itemInput: pipelinechannel--list-pending-train-4-Output-loop-item
            items:
              inputParameter: pipelinechannel--list-pending-train-4-Output
          taskInfo:
            name: for-loop-73
        list-pending-train-4:
          cachingOptions: {}
          componentRef:
            name: comp-list-pending-train-4
          inputs:
            parameters:
              base_image:
                runtimeValue:
                  constant: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
              group:
                componentInputParameter: pipelinechannel--group
              pipelinechannel--image:
                componentInputParameter: pipelinechannel--image
              run_id:
                runtimeValue:
                  constant: '{{$.pipeline_job_uuid}}'
              stage:
                runtimeValue:
                  constant: train-4
              store:
                componentInputParameter: pipelinechannel--store
          retryPolicy:
            backoffDuration: 30s
            backoffFactor: 1.0
            backoffMaxDuration: 31536000s
            maxRetryCount: 10
          taskInfo:
            name: list-pending-train-4
    inputDefinitions:
      parameters:
        pipelinechannel--gpu_count:
          parameterType: STRING
        pipelinechannel--group:
          parameterType: STRING
        pipelinechannel--image:
          parameterType: STRING
        pipelinechannel--is-pending-train-4-Output:
          parameterType: STRING
        pipelinechannel--memory:
          parameterType: STRING
        pipelinechannel--node_selector:
          parameterType: STRUCT
        pipelinechannel--store:
          parameterType: STRING
        pipelinechannel--tolerations:
          parameterType: LIST
  comp-condition-82:
    dag:
      tasks:
        for-loop-83:
          componentRef:
            name: comp-for-loop-83
          dependentTasks:
          - list-pending-train-5
          inputs:
            parameters:
              pipelinechannel--gpu_count:
                componentInputParameter: pipelinechannel--gpu_count
              pipelinechannel--group:
                componentInputParameter: pipelinechannel--group
              pipelinechannel--image:
                componentInputParameter: pipelinechannel--image
              pipelinechannel--is-pending-train-5-Output:
                componentInputParameter: pipelinechannel--is-pending-train-5-Output
              pipelinechannel--list-pending-train-5-Output:
                taskOutputParameter:
                  outputParameterKey: Output
                  producerTask: list-pending-train-5
              pipelinechannel--memory:
                componentInputParameter: pipelinechannel--memory
              pipelinechannel--node_selector:
                componentInputParameter: pipelinechannel--node_selector
              pipelinechannel--store:
                componentInputParameter: pipelinechannel--store
              pipelinechannel--tolerations:
                componentInputParameter: pipelinechannel--tolerations
          iteratorPolicy:
            parallelismLimit: 8
          parameterIterator:
            itemInput: pipelinechannel--list-pending-train-5-Output-loop-item
            items:
              inputParameter: pipelinechannel--list-pending-train-5-Output
          taskInfo:
            name: for-loop-83
        list-pending-train-5:
          cachingOptions: {}
          componentRef:
            name: comp-list-pending-train-5
          inputs:
            parameters:
              base_image:
                runtimeValue:
                  constant: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
              group:
                componentInputParameter: pipelinechannel--group
              pipelinechannel--image:
                componentInputParameter: pipelinechannel--image
              run_id:
                runtimeValue:
                  constant: '{{$.pipeline_job_uuid}}'
              stage:
                runtimeValue:
                  constant: train-5
              store:
                componentInputParameter: pipelinechannel--store
          retryPolicy:
            backoffDuration: 30s
            backoffFactor: 1.0
            backoffMaxDuration: 31536000s
            maxRetryCount: 10
          taskInfo:
            name: list-pending-train-5
    inputDefinitions:
      parameters:
        pipelinechannel--gpu_count:
          parameterType: STRING
        pipelinechannel--group:
          parameterType: STRING
        pipelinechannel--image:
          parameterType: STRING
        pipelinechannel--is-pending-train-5-Output:
          parameterType: STRING
        pipelinechannel--memory:
          parameterType: STRING
        pipelinechannel--node_selector:
          parameterType: STRUCT
        pipelinechannel--store:
          parameterType: STRING
        pipelinechannel--tolerations:
          parameterType: LIST
  comp-download:
    executorLabel: exec-download
    inputDefinitions:
      parameters:
        group:
          parameterType: STRING
        item:
          parameterType: STRING
        run_id:
          parameterType: STRING
        stage:
          parameterType: STRING
        store:
          parameterType: STRING
  comp-exit-handler-1:
    dag:
      tasks:
        for-loop-2:
          componentRef:
            name: comp-for-loop-2
          dependentTasks:
          - list-data
          inputs:
            parameters:
              pipelinechannel--gpu_count:
                componentInputParameter: pipelinechannel--gpu_count
              pipelinechannel--image:
                componentInputParameter: pipelinechannel--image
              pipelinechannel--list-data-Output:
                taskOutputParameter:
                  outputParameterKey: Output
                  producerTask: list-data
              pipelinechannel--memory:
                componentInputParameter: pipelinechannel--memory
              pipelinechannel--node_selector:
                componentInputParameter: pipelinechannel--node_selector
              pipelinechannel--store:
                componentInputParameter: pipelinechannel--store
              pipelinechannel--tolerations:
                componentInputParameter: pipelinechannel--tolerations
          iteratorPolicy:
            parallelismLimit: 8
          parameterIterator:
            itemInput: pipelinechannel--list-data-Output-loop-item
            items:
              inputParameter: pipelinechannel--list-data-Output
          taskInfo:
            name: for-loop-2
        list-data:
          cachingOptions: {}
          componentRef:
            name: comp-list-data
          dependentTasks:
          - plan
          inputs:
            parameters:
              base_image:
                runtimeValue:
                  constant: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
              pipelinechannel--image:
                componentInputParameter: pipelinechannel--image
              run_id:
                runtimeValue:
                  constant: '{{$.pipeline_job_uuid}}'
              store:
                componentInputParameter: pipelinechannel--store
          retryPolicy:
            backoffDuration: 30s
            backoffFactor: 1.0
            backoffMaxDuration: 31536000s
            maxRetryCount: 10
          taskInfo:
            name: list-data
        plan:
          cachingOptions: {}
          componentRef:
            name: comp-plan
          inputs:
            parameters:
              base_image:
                runtimeValue:
                  constant: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
              data:
                componentInputParameter: pipelinechannel--data
              gpu_count:
                componentInputParameter: pipelinechannel--gpu_count
              only:
                componentInputParameter: pipelinechannel--only
              overrides:
                componentInputParameter: pipelinechannel--overrides
              pipelinechannel--image:
                componentInputParameter: pipelinechannel--image
              run_id:
                runtimeValue:
                  constant: '{{$.pipeline_job_uuid}}'
              seeds:
                componentInputParameter: pipelinechannel--seeds
              store:
                componentInputParameter: pipelinechannel--store
              study:
                componentInputParameter: pipelinechannel--study
          retryPolicy:
            backoffDuration: 30s
            backoffFactor: 1.0
            backoffMaxDuration: 31536000s
            maxRetryCount: 10
          taskInfo:
            name: plan
    inputDefinitions:
      parameters:
        pipelinechannel--data:
          parameterType: STRING
        pipelinechannel--gpu_count:
          parameterType: STRING
        pipelinechannel--image:
          parameterType: STRING
        pipelinechannel--memory:
          parameterType: STRING
        pipelinechannel--node_selector:
          parameterType: STRUCT
        pipelinechannel--only:
          parameterType: STRING
        pipelinechannel--overrides:
          parameterType: STRING
        pipelinechannel--seeds:
          parameterType: NUMBER_INTEGER
        pipelinechannel--store:
          parameterType: STRING
        pipelinechannel--study:
          parameterType: STRING
        pipelinechannel--tolerations:
          parameterType: LIST
  comp-exit-handler-11:
    dag:
      tasks:
        download:
          cachingOptions: {}
          componentRef:
            name: comp-download
          inputs:
            parameters:
              base_image:
                runtimeValue:
                  constant: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
              group:
                componentInputParameter: pipelinechannel--group
              item:
                runtimeValue:
                  constant: ''
              pipelinechannel--image:
                componentInputParameter: pipelinechannel--image
              run_id:
                runtimeValue:
                  constant: '{{$.pipeline_job_uuid}}'
              stage:
                runtimeValue:
                  constant: download
              store:
                componentInputParameter: pipelinechannel--store
          retryPolicy:
            backoffDuration: 30s
            backoffFactor: 1.0
            backoffMaxDuration: 31536000s
            maxRetryCount: 10
          taskInfo:
            name: download
    inputDefinitions:
      parameters:
        pipelinechannel--group:
          parameterType: STRING
        pipelinechannel--image:
          parameterType: STRING
        pipelinechannel--store:
          parameterType: STRING
  comp-exit-handler-21:
    dag:
      tasks:
        for-loop-22:
          componentRef:
            name: comp-for-loop-22
          dependentTasks:
          - list-pending-extract
          inputs:
            parameters:
              pipelinechannel--group:
                componentInputParameter: pipelinechannel--group
              pipelinechannel--image:
                componentInputParameter: pipelinechannel--image
              pipelinechannel--list-pending-extract-Output:
                taskOutputParameter:
                  outputParameterKey: Output
                  producerTask: list-pending-extract
              pipelinechannel--store:
                componentInputParameter: pipelinechannel--store
          iteratorPolicy:
            parallelismLimit: 8
          parameterIterator:
            itemInput: pipelinechannel--list-pending-extract-Output-loop-item
            items:
              inputParameter: pipelinechannel--list-pending-extract-Output
          taskInfo:
            name: for-loop-22
        list-pending-extract:
          cachingOptions: {}
          componentRef:
            name: comp-list-pending-extract
          inputs:
            parameters:
              base_image:
                runtimeValue:
                  constant: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
              group:
                componentInputParameter: pipelinechannel--group
              pipelinechannel--image:
                componentInputParameter: pipelinechannel--image
              run_id:
                runtimeValue:
                  constant: '{{$.pipeline_job_uuid}}'
              stage:
                runtimeValue:
                  constant: extract
              store:
                componentInputParameter: pipelinechannel--store
          retryPolicy:
            backoffDuration: 30s
            backoffFactor: 1.0
            backoffMaxDuration: 31536000s
            maxRetryCount: 10
          taskInfo:
            name: list-pending-extract
    inputDefinitions:
      parameters:
        pipelinechannel--group:
          parameterType: STRING
        pipelinechannel--image:
          parameterType: STRING
        pipelinechannel--store:
          parameterType: STRING
  comp-exit-handler-31:
    dag:
      tasks:
        prepare:
          cachingOptions: {}
          componentRef:
            name: comp-prepare
          inputs:
            parameters:
              base_image:
                runtimeValue:
                  constant: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
              group:
                componentInputParameter: pipelinechannel--group
              item:
                runtimeValue:
                  constant: ''
              pipelinechannel--image:
                componentInputParameter: pipelinechannel--image
              run_id:
                runtimeValue:
                  constant: '{{$.pipeline_job_uuid}}'
              stage:
                runtimeValue:
                  constant: prepare
              store:
                componentInputParameter: pipelinechannel--store
          retryPolicy:
            backoffDuration: 30s
            backoffFactor: 1.0
            backoffMaxDuration: 31536000s
            maxRetryCount: 10
          taskInfo:
            name: prepare
    inputDefinitions:
      parameters:
        pipelinechannel--group:
          parameterType: STRING
        pipelinechannel--image:
          parameterType: STRING
        pipelinechannel--store:
          parameterType: STRING
  comp-exit-handler-41:
    dag:
      tasks:
        condition-42:
          componentRef:
            name: comp-condition-42
          dependentTasks:
          - is-pending-train-1
          inputs:
            parameters:
              pipelinechannel--gpu_count:
                componentInputParameter: pipelinechannel--gpu_count
              pipelinechannel--group:
                componentInputParameter: pipelinechannel--group
              pipelinechannel--image:
                componentInputParameter: pipelinechannel--image
              pipelinechannel--is-pending-train-1-Output:
                taskOutputParameter:
                  outputParameterKey: Output
                  producerTask: is-pending-train-1
              pipelinechannel--memory:
                componentInputParameter: pipelinechannel--memory
              pipelinechannel--node_selector:
                componentInputParameter: pipelinechannel--node_selector
              pipelinechannel--store:
                componentInputParameter: pipelinechannel--store
              pipelinechannel--tolerations:
                componentInputParameter: pipelinechannel--tolerations
          taskInfo:
            name: pending
          triggerPolicy:
            condition: inputs.parameter_values['pipelinechannel--is-pending-train-1-Output']
              == 'yes'
        is-pending-train-1:
          cachingOptions: {}
          componentRef:
            name: comp-is-pending-train-1
          inputs:
            parameters:
              base_image:
                runtimeValue:
                  constant: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
              group:
                componentInputParameter: pipelinechannel--group
              pipelinechannel--image:
                componentInputParameter: pipelinechannel--image
              run_id:
                runtimeValue:
                  constant: '{{$.pipeline_job_uuid}}'
              stage:
                runtimeValue:
                  constant: train-1
              store:
                componentInputParameter: pipelinechannel--store
          retryPolicy:
            backoffDuration: 30s
            backoffFactor: 1.0
            backoffMaxDuration: 31536000s
            maxRetryCount: 10
          taskInfo:
            name: is-pending-train-1
    inputDefinitions:
      parameters:
        pipelinechannel--gpu_count:
          parameterType: STRING
        pipelinechannel--group:
          parameterType: STRING
        pipelinechannel--image:
          parameterType: STRING
        pipelinechannel--memory:
          parameterType: STRING
        pipelinechannel--node_selector:
          parameterType: STRUCT
        pipelinechannel--store:
          parameterType: STRING
        pipelinechannel--tolerations:
          parameterType: LIST
  comp-exit-handler-51:
    dag:
      tasks:
        condition-52:
          componentRef:
            name: comp-condition-52
          dependentTasks:
          - is-pending-train-2
          inputs:
            parameters:
              pipelinechannel--gpu_count:
                componentInputParameter: pipelinechannel--gpu_count
              pipelinechannel--group:
                componentInputParameter: pipelinechannel--group
              pipelinechannel--image:
                componentInputParameter: pipelinechannel--image
              pipelinechannel--is-pending-train-2-Output:
                taskOutputParameter:
                  outputParameterKey: Output
                  producerTask: is-pending-train-2
              pipelinechannel--memory:
                componentInputParameter: pipelinechannel--memory
              pipelinechannel--node_selector:
                componentInputParameter: pipelinechannel--node_selector
              pipelinechannel--store:
                componentInputParameter: pipelinechannel--store
              pipelinechannel--tolerations:
                componentInputParameter: pipelinechannel--tolerations
          taskInfo:
            name: pending
          triggerPolicy:
            condition: inputs.parameter_values['pipelinechannel--is-pending-train-2-Output']
              == 'yes'
        is-pending-train-2:
          cachingOptions: {}
          componentRef:
            name: comp-is-pending-train-2
          inputs:
            parameters:
              base_image:
                runtimeValue:
                  constant: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
              group:
                componentInputParameter: pipelinechannel--group
              pipelinechannel--image:
                componentInputParameter: pipelinechannel--image
              run_id:
                runtimeValue:
                  constant: '{{$.pipeline_job_uuid}}'
              stage:
                runtimeValue:
                  constant: train-2
              store:
                componentInputParameter: pipelinechannel--store
          retryPolicy:
            backoffDuration: 30s
            backoffFactor: 1.0
            backoffMaxDuration: 31536000s
            maxRetryCount: 10
          taskInfo:
            name: is-pending-train-2
    inputDefinitions:
      parameters:
        pipelinechannel--gpu_count:
          parameterType: STRING
        pipelinechannel--group:
          parameterType: STRING
        pipelinechannel--image:
          parameterType: STRING
        pipelinechannel--memory:
          parameterType: STRING
        pipelinechannel--node_selector:
          parameterType: STRUCT
        pipelinechannel--store:
          parameterType: STRING
        pipelinechannel--tolerations:
          parameterType: LIST
  comp-exit-handler-61:
    dag:
      tasks:
        condition-62:
          componentRef:
            name: comp-condition-62
          dependentTasks:
          - is-pending-train-3
          inputs:
            parameters:
              pipelinechannel--gpu_count:
                componentInputParameter: pipelinechannel--gpu_count
              pipelinechannel--group:
                componentInputParameter: pipelinechannel--group
              pipelinechannel--image:
                componentInputParameter: pipelinechannel--image
              pipelinechannel--is-pending-train-3-Output:
                taskOutputParameter:
                  outputParameterKey: Output
                  producerTask: is-pending-train-3
              pipelinechannel--memory:
                componentInputParameter: pipelinechannel--memory
              pipelinechannel--node_selector:
                componentInputParameter: pipelinechannel--node_selector
              pipelinechannel--store:
                componentInputParameter: pipelinechannel--store
              pipelinechannel--tolerations:
                componentInputParameter: pipelinechannel--tolerations
          taskInfo:
            name: pending
          triggerPolicy:
            condition: inputs.parameter_values['pipelinechannel--is-pending-train-3-Output']
              == 'yes'
        is-pending-train-3:
          cachingOptions: {}
          componentRef:
            name: comp-is-pending-train-3
          inputs:
            parameters:
              base_image:
                runtimeValue:
                  constant: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
              group:
                componentInputParameter: pipelinechannel--group
              pipelinechannel--image:
                componentInputParameter: pipelinechannel--image
              run_id:
                runtimeValue:
                  constant: '{{$.pipeline_job_uuid}}'
              stage:
                runtimeValue:
                  constant: train-3
              store:
                componentInputParameter: pipelinechannel--store
          retryPolicy:
            backoffDuration: 30s
            backoffFactor: 1.0
            backoffMaxDuration: 31536000s
            maxRetryCount: 10
          taskInfo:
            name: is-pending-train-3
    inputDefinitions:
      parameters:
        pipelinechannel--gpu_count:
          parameterType: STRING
        pipelinechannel--group:
          parameterType: STRING
        pipelinechannel--image:
          parameterType: STRING
        pipelinechannel--memory:
          parameterType: STRING
        pipelinechannel--node_selector:
          parameterType: STRUCT
        pipelinechannel--store:
          parameterType: STRING
        pipelinechannel--tolerations:
          parameterType: LIST
  comp-exit-handler-71:
    dag:
      tasks:
        condition-72:
          componentRef:
            name: comp-condition-72
          dependentTasks:
          - is-pending-train-4
          inputs:
            parameters:
              pipelinechannel--gpu_count:
                componentInputParameter: pipelinechannel--gpu_count
              pipelinechannel--group:
                componentInputParameter: pipelinechannel--group
              pipelinechannel--image:
                componentInputParameter: pipelinechannel--image
              pipelinechannel--is-pending-train-4-Output:
                taskOutputParameter:
                  outputParameterKey: Output
                  producerTask: is-pending-train-4
              pipelinechannel--memory:
                componentInputParameter: pipelinechannel--memory
              pipelinechannel--node_selector:
                componentInputParameter: pipelinechannel--node_selector
              pipelinechannel--store:
                componentInputParameter: pipelinechannel--store
              pipelinechannel--tolerations:
                componentInputParameter: pipelinechannel--tolerations
          taskInfo:
            name: pending
          triggerPolicy:
            condition: inputs.parameter_values['pipelinechannel--is-pending-train-4-Output']
              == 'yes'
        is-pending-train-4:
          cachingOptions: {}
          componentRef:
            name: comp-is-pending-train-4
          inputs:
            parameters:
              base_image:
                runtimeValue:
                  constant: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
              group:
                componentInputParameter: pipelinechannel--group
              pipelinechannel--image:
                componentInputParameter: pipelinechannel--image
              run_id:
                runtimeValue:
                  constant: '{{$.pipeline_job_uuid}}'
              stage:
                runtimeValue:
                  constant: train-4
              store:
                componentInputParameter: pipelinechannel--store
          retryPolicy:
            backoffDuration: 30s
            backoffFactor: 1.0
            backoffMaxDuration: 31536000s
            maxRetryCount: 10
          taskInfo:
            name: is-pending-train-4
    inputDefinitions:
      parameters:
        pipelinechannel--gpu_count:
          parameterType: STRING
        pipelinechannel--group:
          parameterType: STRING
        pipelinechannel--image:
          parameterType: STRING
        pipelinechannel--memory:
          parameterType: STRING
        pipelinechannel--node_selector:
          parameterType: STRUCT
        pipelinechannel--store:
          parameterType: STRING
        pipelinechannel--tolerations:
          parameterType: LIST
  comp-exit-handler-81:
    dag:
      tasks:
        condition-82:
          componentRef:
            name: comp-condition-82
          dependentTasks:
          - is-pending-train-5
          inputs:
            parameters:
              pipelinechannel--gpu_count:
                componentInputParameter: pipelinechannel--gpu_count
              pipelinechannel--group:
                componentInputParameter: pipelinechannel--group
              pipelinechannel--image:
                componentInputParameter: pipelinechannel--image
              pipelinechannel--is-pending-train-5-Output:
                taskOutputParameter:
                  outputParameterKey: Output
                  producerTask: is-pending-train-5
              pipelinechannel--memory:
                componentInputParameter: pipelinechannel--memory
              pipelinechannel--node_selector:
                componentInputParameter: pipelinechannel--node_selector
              pipelinechannel--store:
                componentInputParameter: pipelinechannel--store
              pipelinechannel--tolerations:
                componentInputParameter: pipelinechannel--tolerations
          taskInfo:
            name: pending
          triggerPolicy:
            condition: inputs.parameter_values['pipelinechannel--is-pending-train-5-Output']
              == 'yes'
        is-pending-train-5:
          cachingOptions: {}
          componentRef:
            name: comp-is-pending-train-5
          inputs:
            parameters:
              base_image:
                runtimeValue:
                  constant: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
              group:
                componentInputParameter: pipelinechannel--group
              pipelinechannel--image:
                componentInputParameter: pipelinechannel--image
              run_id:
                runtimeValue:
                  constant: '{{$.pipeline_job_uuid}}'
              stage:
                runtimeValue:
                  constant: train-5
              store:
                componentInputParameter: pipelinechannel--store
          retryPolicy:
            backoffDuration: 30s
            backoffFactor: 1.0
            backoffMaxDuration: 31536000s
            maxRetryCount: 10
          taskInfo:
            name: is-pending-train-5
    inputDefinitions:
      parameters:
        pipelinechannel--gpu_count:
          parameterType: STRING
        pipelinechannel--group:
          parameterType: STRING
        pipelinechannel--image:
          parameterType: STRING
        pipelinechannel--memory:
          parameterType: STRING
        pipelinechannel--node_selector:
          parameterType: STRUCT
        pipelinechannel--store:
          parameterType: STRING
        pipelinechannel--tolerations:
          parameterType: LIST
  comp-exit-handler-91:
    dag:
      tasks:
        for-loop-92:
          componentRef:
            name: comp-for-loop-92
          dependentTasks:
          - list-pending-score
          inputs:
            parameters:
              pipelinechannel--group:
                componentInputParameter: pipelinechannel--group
              pipelinechannel--image:
                componentInputParameter: pipelinechannel--image
              pipelinechannel--list-pending-score-Output:
                taskOutputParameter:
                  outputParameterKey: Output
                  producerTask: list-pending-score
              pipelinechannel--store:
                componentInputParameter: pipelinechannel--store
          iteratorPolicy:
            parallelismLimit: 8
          parameterIterator:
            itemInput: pipelinechannel--list-pending-score-Output-loop-item
            items:
              inputParameter: pipelinechannel--list-pending-score-Output
          taskInfo:
            name: for-loop-92
        list-pending-score:
          cachingOptions: {}
          componentRef:
            name: comp-list-pending-score
          inputs:
            parameters:
              base_image:
                runtimeValue:
                  constant: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
              group:
                componentInputParameter: pipelinechannel--group
              pipelinechannel--image:
                componentInputParameter: pipelinechannel--image
              run_id:
                runtimeValue:
                  constant: '{{$.pipeline_job_uuid}}'
              stage:
                runtimeValue:
                  constant: score
              store:
                componentInputParameter: pipelinechannel--store
          retryPolicy:
            backoffDuration: 30s
            backoffFactor: 1.0
            backoffMaxDuration: 31536000s
            maxRetryCount: 10
          taskInfo:
            name: list-pending-score
    inputDefinitions:
      parameters:
        pipelinechannel--group:
          parameterType: STRING
        pipelinechannel--image:
          parameterType: STRING
        pipelinechannel--store:
          parameterType: STRING
  comp-extract:
    executorLabel: exec-extract
    inputDefinitions:
      parameters:
        group:
          parameterType: STRING
        item:
          parameterType: STRING
        run_id:
          parameterType: STRING
        stage:
          parameterType: STRING
        store:
          parameterType: STRING
  comp-for-loop-2:
    dag:
      tasks:
        choose-gpus:
          cachingOptions: {}
          componentRef:
            name: comp-choose-gpus
          inputs:
            parameters:
              asked:
                componentInputParameter: pipelinechannel--gpu_count
              base_image:
                runtimeValue:
                  constant: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
              pipelinechannel--image:
                componentInputParameter: pipelinechannel--image
              run_id:
                runtimeValue:
                  constant: '{{$.pipeline_job_uuid}}'
              store:
                componentInputParameter: pipelinechannel--store
          retryPolicy:
            backoffDuration: 30s
            backoffFactor: 1.0
            backoffMaxDuration: 31536000s
            maxRetryCount: 10
          taskInfo:
            name: choose-gpus
        from-download:
          cachingOptions: {}
          componentRef:
            name: comp-from-download
          dependentTasks:
          - choose-gpus
          inputs:
            parameters:
              gpu_count:
                taskOutputParameter:
                  outputParameterKey: Output
                  producerTask: choose-gpus
              group:
                componentInputParameter: pipelinechannel--list-data-Output-loop-item
              image:
                componentInputParameter: pipelinechannel--image
              memory:
                componentInputParameter: pipelinechannel--memory
              node_selector:
                componentInputParameter: pipelinechannel--node_selector
              store:
                componentInputParameter: pipelinechannel--store
              tolerations:
                componentInputParameter: pipelinechannel--tolerations
          taskInfo:
            name: from-download
    inputDefinitions:
      parameters:
        pipelinechannel--gpu_count:
          parameterType: STRING
        pipelinechannel--image:
          parameterType: STRING
        pipelinechannel--list-data-Output:
          parameterType: LIST
        pipelinechannel--list-data-Output-loop-item:
          parameterType: STRING
        pipelinechannel--memory:
          parameterType: STRING
        pipelinechannel--node_selector:
          parameterType: STRUCT
        pipelinechannel--store:
          parameterType: STRING
        pipelinechannel--tolerations:
          parameterType: LIST
  comp-for-loop-22:
    dag:
      tasks:
        extract:
          cachingOptions: {}
          componentRef:
            name: comp-extract
          inputs:
            parameters:
              base_image:
                runtimeValue:
                  constant: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
              group:
                componentInputParameter: pipelinechannel--group
              item:
                componentInputParameter: pipelinechannel--list-pending-extract-Output-loop-item
              pipelinechannel--image:
                componentInputParameter: pipelinechannel--image
              run_id:
                runtimeValue:
                  constant: '{{$.pipeline_job_uuid}}'
              stage:
                runtimeValue:
                  constant: extract
              store:
                componentInputParameter: pipelinechannel--store
          retryPolicy:
            backoffDuration: 30s
            backoffFactor: 1.0
            backoffMaxDuration: 31536000s
            maxRetryCount: 10
          taskInfo:
            name: extract
    inputDefinitions:
      parameters:
        pipelinechannel--group:
          parameterType: STRING
        pipelinechannel--image:
          parameterType: STRING
        pipelinechannel--list-pending-extract-Output:
          parameterType: LIST
        pipelinechannel--list-pending-extract-Output-loop-item:
          parameterType: STRING
        pipelinechannel--store:
          parameterType: STRING
  comp-for-loop-43:
    dag:
      tasks:
        train-1:
          cachingOptions: {}
          componentRef:
            name: comp-train-1
          inputs:
            parameters:
              accelerator_count:
                runtimeValue:
                  constant: '{{$.inputs.parameters[''pipelinechannel--gpu_count'']}}'
              base_image:
                runtimeValue:
                  constant: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
              gpu_count:
                componentInputParameter: pipelinechannel--gpu_count
              group:
                componentInputParameter: pipelinechannel--group
              item:
                componentInputParameter: pipelinechannel--list-pending-train-1-Output-loop-item
              memory:
                componentInputParameter: pipelinechannel--memory
              memory_limit:
                runtimeValue:
                  constant: '{{$.inputs.parameters[''pipelinechannel--memory'']}}'
              memory_request:
                runtimeValue:
                  constant: '{{$.inputs.parameters[''pipelinechannel--memory'']}}'
              pipelinechannel--gpu_count:
                componentInputParameter: pipelinechannel--gpu_count
              pipelinechannel--image:
                componentInputParameter: pipelinechannel--image
              pipelinechannel--memory:
                componentInputParameter: pipelinechannel--memory
              run_id:
                runtimeValue:
                  constant: '{{$.pipeline_job_uuid}}'
              stage:
                runtimeValue:
                  constant: train-1
              store:
                componentInputParameter: pipelinechannel--store
          retryPolicy:
            backoffDuration: 30s
            backoffFactor: 1.0
            backoffMaxDuration: 31536000s
            maxRetryCount: 10
          taskInfo:
            name: train-1
    inputDefinitions:
      parameters:
        pipelinechannel--gpu_count:
          parameterType: STRING
        pipelinechannel--group:
          parameterType: STRING
        pipelinechannel--image:
          parameterType: STRING
        pipelinechannel--is-pending-train-1-Output:
          parameterType: STRING
        pipelinechannel--list-pending-train-1-Output:
          parameterType: LIST
        pipelinechannel--list-pending-train-1-Output-loop-item:
          parameterType: STRING
        pipelinechannel--memory:
          parameterType: STRING
        pipelinechannel--node_selector:
          parameterType: STRUCT
        pipelinechannel--store:
          parameterType: STRING
        pipelinechannel--tolerations:
          parameterType: LIST
  comp-for-loop-53:
    dag:
      tasks:
        train-2:
          cachingOptions: {}
          componentRef:
            name: comp-train-2
          inputs:
            parameters:
              accelerator_count:
                runtimeValue:
                  constant: '{{$.inputs.parameters[''pipelinechannel--gpu_count'']}}'
              base_image:
                runtimeValue:
                  constant: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
              gpu_count:
                componentInputParameter: pipelinechannel--gpu_count
              group:
                componentInputParameter: pipelinechannel--group
              item:
                componentInputParameter: pipelinechannel--list-pending-train-2-Output-loop-item
              memory:
                componentInputParameter: pipelinechannel--memory
              memory_limit:
                runtimeValue:
                  constant: '{{$.inputs.parameters[''pipelinechannel--memory'']}}'
              memory_request:
                runtimeValue:
                  constant: '{{$.inputs.parameters[''pipelinechannel--memory'']}}'
              pipelinechannel--gpu_count:
                componentInputParameter: pipelinechannel--gpu_count
              pipelinechannel--image:
                componentInputParameter: pipelinechannel--image
              pipelinechannel--memory:
                componentInputParameter: pipelinechannel--memory
              run_id:
                runtimeValue:
                  constant: '{{$.pipeline_job_uuid}}'
              stage:
                runtimeValue:
                  constant: train-2
              store:
                componentInputParameter: pipelinechannel--store
          retryPolicy:
            backoffDuration: 30s
            backoffFactor: 1.0
            backoffMaxDuration: 31536000s
            maxRetryCount: 10
          taskInfo:
            name: train-2
    inputDefinitions:
      parameters:
        pipelinechannel--gpu_count:
          parameterType: STRING
        pipelinechannel--group:
          parameterType: STRING
        pipelinechannel--image:
          parameterType: STRING
        pipelinechannel--is-pending-train-2-Output:
          parameterType: STRING
        pipelinechannel--list-pending-train-2-Output:
          parameterType: LIST
        pipelinechannel--list-pending-train-2-Output-loop-item:
          parameterType: STRING
        pipelinechannel--memory:
          parameterType: STRING
        pipelinechannel--node_selector:
          parameterType: STRUCT
        pipelinechannel--store:
          parameterType: STRING
        pipelinechannel--tolerations:
          parameterType: LIST
  comp-for-loop-63:
    dag:
      tasks:
        train-3:
          cachingOptions: {}
          componentRef:
            name: comp-train-3
          inputs:
            parameters:
              accelerator_count:
                runtimeValue:
                  constant: '{{$.inputs.parameters[''pipelinechannel--gpu_count'']}}'
              base_image:
                runtimeValue:
                  constant: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
              gpu_count:
                componentInputParameter: pipelinechannel--gpu_count
              group:
                componentInputParameter: pipelinechannel--group
              item:
                componentInputParameter: pipelinechannel--list-pending-train-3-Output-loop-item
              memory:
                componentInputParameter: pipelinechannel--memory
              memory_limit:
                runtimeValue:
                  constant: '{{$.inputs.parameters[''pipelinechannel--memory'']}}'
              memory_request:
                runtimeValue:
                  constant: '{{$.inputs.parameters[''pipelinechannel--memory'']}}'
              pipelinechannel--gpu_count:
                componentInputParameter: pipelinechannel--gpu_count
              pipelinechannel--image:
                componentInputParameter: pipelinechannel--image
              pipelinechannel--memory:
                componentInputParameter: pipelinechannel--memory
              run_id:
                runtimeValue:
                  constant: '{{$.pipeline_job_uuid}}'
              stage:
                runtimeValue:
                  constant: train-3
              store:
                componentInputParameter: pipelinechannel--store
          retryPolicy:
            backoffDuration: 30s
            backoffFactor: 1.0
            backoffMaxDuration: 31536000s
            maxRetryCount: 10
          taskInfo:
            name: train-3
    inputDefinitions:
      parameters:
        pipelinechannel--gpu_count:
          parameterType: STRING
        pipelinechannel--group:
          parameterType: STRING
        pipelinechannel--image:
          parameterType: STRING
        pipelinechannel--is-pending-train-3-Output:
          parameterType: STRING
        pipelinechannel--list-pending-train-3-Output:
          parameterType: LIST
        pipelinechannel--list-pending-train-3-Output-loop-item:
          parameterType: STRING
        pipelinechannel--memory:
          parameterType: STRING
        pipelinechannel--node_selector:
          parameterType: STRUCT
        pipelinechannel--store:
          parameterType: STRING
        pipelinechannel--tolerations:
          parameterType: LIST
  comp-for-loop-73:
    dag:
      tasks:
        train-4:
          cachingOptions: {}
          componentRef:
            name: comp-train-4
          inputs:
            parameters:
              accelerator_count:
                runtimeValue:
                  constant: '{{$.inputs.parameters[''pipelinechannel--gpu_count'']}}'
              base_image:
                runtimeValue:
                  constant: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
              gpu_count:
                componentInputParameter: pipelinechannel--gpu_count
              group:
                componentInputParameter: pipelinechannel--group
              item:
                componentInputParameter: pipelinechannel--list-pending-train-4-Output-loop-item
              memory:
                componentInputParameter: pipelinechannel--memory
              memory_limit:
                runtimeValue:
                  constant: '{{$.inputs.parameters[''pipelinechannel--memory'']}}'
              memory_request:
                runtimeValue:
                  constant: '{{$.inputs.parameters[''pipelinechannel--memory'']}}'
              pipelinechannel--gpu_count:
                componentInputParameter: pipelinechannel--gpu_count
              pipelinechannel--image:
                componentInputParameter: pipelinechannel--image
              pipelinechannel--memory:
                componentInputParameter: pipelinechannel--memory
              run_id:
                runtimeValue:
                  constant: '{{$.pipeline_job_uuid}}'
              stage:
                runtimeValue:
                  constant: train-4
              store:
                componentInputParameter: pipelinechannel--store
          retryPolicy:
            backoffDuration: 30s
            backoffFactor: 1.0
            backoffMaxDuration: 31536000s
            maxRetryCount: 10
          taskInfo:
            name: train-4
    inputDefinitions:
      parameters:
        pipelinechannel--gpu_count:
          parameterType: STRING
        pipelinechannel--group:
          parameterType: STRING
        pipelinechannel--image:
          parameterType: STRING
        pipelinechannel--is-pending-train-4-Output:
          parameterType: STRING
        pipelinechannel--list-pending-train-4-Output:
          parameterType: LIST
        pipelinechannel--list-pending-train-4-Output-loop-item:
          parameterType: STRING
        pipelinechannel--memory:
          parameterType: STRING
        pipelinechannel--node_selector:
          parameterType: STRUCT
        pipelinechannel--store:
          parameterType: STRING
        pipelinechannel--tolerations:
          parameterType: LIST
  comp-for-loop-83:
    dag:
      tasks:
        train-5:
          cachingOptions: {}
          componentRef:
            name: comp-train-5
          inputs:
            parameters:
              accelerator_count:
                runtimeValue:
                  constant: '{{$.inputs.parameters[''pipelinechannel--gpu_count'']}}'
              base_image:
                runtimeValue:
                  constant: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
              gpu_count:
                componentInputParameter: pipelinechannel--gpu_count
              group:
                componentInputParameter: pipelinechannel--group
              item:
                componentInputParameter: pipelinechannel--list-pending-train-5-Output-loop-item
              memory:
                componentInputParameter: pipelinechannel--memory
              memory_limit:
                runtimeValue:
                  constant: '{{$.inputs.parameters[''pipelinechannel--memory'']}}'
              memory_request:
                runtimeValue:
                  constant: '{{$.inputs.parameters[''pipelinechannel--memory'']}}'
              pipelinechannel--gpu_count:
                componentInputParameter: pipelinechannel--gpu_count
              pipelinechannel--image:
                componentInputParameter: pipelinechannel--image
              pipelinechannel--memory:
                componentInputParameter: pipelinechannel--memory
              run_id:
                runtimeValue:
                  constant: '{{$.pipeline_job_uuid}}'
              stage:
                runtimeValue:
                  constant: train-5
              store:
                componentInputParameter: pipelinechannel--store
          retryPolicy:
            backoffDuration: 30s
            backoffFactor: 1.0
            backoffMaxDuration: 31536000s
            maxRetryCount: 10
          taskInfo:
            name: train-5
    inputDefinitions:
      parameters:
        pipelinechannel--gpu_count:
          parameterType: STRING
        pipelinechannel--group:
          parameterType: STRING
        pipelinechannel--image:
          parameterType: STRING
        pipelinechannel--is-pending-train-5-Output:
          parameterType: STRING
        pipelinechannel--list-pending-train-5-Output:
          parameterType: LIST
        pipelinechannel--list-pending-train-5-Output-loop-item:
          parameterType: STRING
        pipelinechannel--memory:
          parameterType: STRING
        pipelinechannel--node_selector:
          parameterType: STRUCT
        pipelinechannel--store:
          parameterType: STRING
        pipelinechannel--tolerations:
          parameterType: LIST
  comp-for-loop-92:
    dag:
      tasks:
        score:
          cachingOptions: {}
          componentRef:
            name: comp-score
          inputs:
            parameters:
              base_image:
                runtimeValue:
                  constant: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
              group:
                componentInputParameter: pipelinechannel--group
              item:
                componentInputParameter: pipelinechannel--list-pending-score-Output-loop-item
              pipelinechannel--image:
                componentInputParameter: pipelinechannel--image
              run_id:
                runtimeValue:
                  constant: '{{$.pipeline_job_uuid}}'
              stage:
                runtimeValue:
                  constant: score
              store:
                componentInputParameter: pipelinechannel--store
          retryPolicy:
            backoffDuration: 30s
            backoffFactor: 1.0
            backoffMaxDuration: 31536000s
            maxRetryCount: 10
          taskInfo:
            name: score
    inputDefinitions:
      parameters:
        pipelinechannel--group:
          parameterType: STRING
        pipelinechannel--image:
          parameterType: STRING
        pipelinechannel--list-pending-score-Output:
          parameterType: LIST
        pipelinechannel--list-pending-score-Output-loop-item:
          parameterType: STRING
        pipelinechannel--store:
          parameterType: STRING
  comp-from-download:
    dag:
      tasks:
        exit-handler-11:
          componentRef:
            name: comp-exit-handler-11
          inputs:
            parameters:
              pipelinechannel--group:
                componentInputParameter: group
              pipelinechannel--image:
                componentInputParameter: image
              pipelinechannel--store:
                componentInputParameter: store
          taskInfo:
            name: download
        from-extract:
          cachingOptions: {}
          componentRef:
            name: comp-from-extract
          dependentTasks:
          - exit-handler-11
          inputs:
            parameters:
              gpu_count:
                componentInputParameter: gpu_count
              group:
                componentInputParameter: group
              image:
                componentInputParameter: image
              memory:
                componentInputParameter: memory
              node_selector:
                componentInputParameter: node_selector
              store:
                componentInputParameter: store
              tolerations:
                componentInputParameter: tolerations
          taskInfo:
            name: from-extract
          triggerPolicy:
            strategy: ALL_UPSTREAM_TASKS_COMPLETED
    inputDefinitions:
      parameters:
        gpu_count:
          parameterType: STRING
        group:
          parameterType: STRING
        image:
          parameterType: STRING
        memory:
          parameterType: STRING
        node_selector:
          parameterType: STRUCT
        store:
          parameterType: STRING
        tolerations:
          parameterType: LIST
  comp-from-extract:
    dag:
      tasks:
        exit-handler-21:
          componentRef:
            name: comp-exit-handler-21
          inputs:
            parameters:
              pipelinechannel--group:
                componentInputParameter: group
              pipelinechannel--image:
                componentInputParameter: image
              pipelinechannel--store:
                componentInputParameter: store
          taskInfo:
            name: extract
        from-prepare:
          cachingOptions: {}
          componentRef:
            name: comp-from-prepare
          dependentTasks:
          - exit-handler-21
          inputs:
            parameters:
              gpu_count:
                componentInputParameter: gpu_count
              group:
                componentInputParameter: group
              image:
                componentInputParameter: image
              memory:
                componentInputParameter: memory
              node_selector:
                componentInputParameter: node_selector
              store:
                componentInputParameter: store
              tolerations:
                componentInputParameter: tolerations
          taskInfo:
            name: from-prepare
          triggerPolicy:
            strategy: ALL_UPSTREAM_TASKS_COMPLETED
    inputDefinitions:
      parameters:
        gpu_count:
          parameterType: STRING
        group:
          parameterType: STRING
        image:
          parameterType: STRING
        memory:
          parameterType: STRING
        node_selector:
          parameterType: STRUCT
        store:
          parameterType: STRING
        tolerations:
          parameterType: LIST
  comp-from-prepare:
    dag:
      tasks:
        exit-handler-31:
          componentRef:
            name: comp-exit-handler-31
          inputs:
            parameters:
              pipelinechannel--group:
                componentInputParameter: group
              pipelinechannel--image:
                componentInputParameter: image
              pipelinechannel--store:
                componentInputParameter: store
          taskInfo:
            name: prepare
        from-train-1:
          cachingOptions: {}
          componentRef:
            name: comp-from-train-1
          dependentTasks:
          - exit-handler-31
          inputs:
            parameters:
              gpu_count:
                componentInputParameter: gpu_count
              group:
                componentInputParameter: group
              image:
                componentInputParameter: image
              memory:
                componentInputParameter: memory
              node_selector:
                componentInputParameter: node_selector
              store:
                componentInputParameter: store
              tolerations:
                componentInputParameter: tolerations
          taskInfo:
            name: from-train-1
          triggerPolicy:
            strategy: ALL_UPSTREAM_TASKS_COMPLETED
    inputDefinitions:
      parameters:
        gpu_count:
          parameterType: STRING
        group:
          parameterType: STRING
        image:
          parameterType: STRING
        memory:
          parameterType: STRING
        node_selector:
          parameterType: STRUCT
        store:
          parameterType: STRING
        tolerations:
          parameterType: LIST
  comp-from-score:
    dag:
      tasks:
        exit-handler-91:
          componentRef:
            name: comp-exit-handler-91
          inputs:
            parameters:
              pipelinechannel--group:
                componentInputParameter: group
              pipelinechannel--image:
                componentInputParameter: image
              pipelinechannel--store:
                componentInputParameter: store
          taskInfo:
            name: score
        from-tables:
          cachingOptions: {}
          componentRef:
            name: comp-from-tables
          dependentTasks:
          - exit-handler-91
          inputs:
            parameters:
              gpu_count:
                componentInputParameter: gpu_count
              group:
                componentInputParameter: group
              image:
                componentInputParameter: image
              memory:
                componentInputParameter: memory
              node_selector:
                componentInputParameter: node_selector
              store:
                componentInputParameter: store
              tolerations:
                componentInputParameter: tolerations
          taskInfo:
            name: from-tables
          triggerPolicy:
            strategy: ALL_UPSTREAM_TASKS_COMPLETED
    inputDefinitions:
      parameters:
        gpu_count:
          parameterType: STRING
        group:
          parameterType: STRING
        image:
          parameterType: STRING
        memory:
          parameterType: STRING
        node_selector:
          parameterType: STRUCT
        store:
          parameterType: STRING
        tolerations:
          parameterType: LIST
  comp-from-tables:
    dag:
      tasks:
        tables:
          cachingOptions: {}
          componentRef:
            name: comp-tables
          inputs:
            parameters:
              base_image:
                runtimeValue:
                  constant: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
              pipelinechannel--image:
                componentInputParameter: image
              run_id:
                runtimeValue:
                  constant: '{{$.pipeline_job_uuid}}'
              store:
                componentInputParameter: store
          retryPolicy:
            backoffDuration: 30s
            backoffFactor: 1.0
            backoffMaxDuration: 31536000s
            maxRetryCount: 10
          taskInfo:
            name: tables
    inputDefinitions:
      parameters:
        gpu_count:
          parameterType: STRING
        group:
          parameterType: STRING
        image:
          parameterType: STRING
        memory:
          parameterType: STRING
        node_selector:
          parameterType: STRUCT
        store:
          parameterType: STRING
        tolerations:
          parameterType: LIST
  comp-from-train-1:
    dag:
      tasks:
        exit-handler-41:
          componentRef:
            name: comp-exit-handler-41
          inputs:
            parameters:
              pipelinechannel--gpu_count:
                componentInputParameter: gpu_count
              pipelinechannel--group:
                componentInputParameter: group
              pipelinechannel--image:
                componentInputParameter: image
              pipelinechannel--memory:
                componentInputParameter: memory
              pipelinechannel--node_selector:
                componentInputParameter: node_selector
              pipelinechannel--store:
                componentInputParameter: store
              pipelinechannel--tolerations:
                componentInputParameter: tolerations
          taskInfo:
            name: train-1
        from-train-2:
          cachingOptions: {}
          componentRef:
            name: comp-from-train-2
          dependentTasks:
          - exit-handler-41
          inputs:
            parameters:
              gpu_count:
                componentInputParameter: gpu_count
              group:
                componentInputParameter: group
              image:
                componentInputParameter: image
              memory:
                componentInputParameter: memory
              node_selector:
                componentInputParameter: node_selector
              store:
                componentInputParameter: store
              tolerations:
                componentInputParameter: tolerations
          taskInfo:
            name: from-train-2
          triggerPolicy:
            strategy: ALL_UPSTREAM_TASKS_COMPLETED
    inputDefinitions:
      parameters:
        gpu_count:
          parameterType: STRING
        group:
          parameterType: STRING
        image:
          parameterType: STRING
        memory:
          parameterType: STRING
        node_selector:
          parameterType: STRUCT
        store:
          parameterType: STRING
        tolerations:
          parameterType: LIST
  comp-from-train-2:
    dag:
      tasks:
        exit-handler-51:
          componentRef:
            name: comp-exit-handler-51
          inputs:
            parameters:
              pipelinechannel--gpu_count:
                componentInputParameter: gpu_count
              pipelinechannel--group:
                componentInputParameter: group
              pipelinechannel--image:
                componentInputParameter: image
              pipelinechannel--memory:
                componentInputParameter: memory
              pipelinechannel--node_selector:
                componentInputParameter: node_selector
              pipelinechannel--store:
                componentInputParameter: store
              pipelinechannel--tolerations:
                componentInputParameter: tolerations
          taskInfo:
            name: train-2
        from-train-3:
          cachingOptions: {}
          componentRef:
            name: comp-from-train-3
          dependentTasks:
          - exit-handler-51
          inputs:
            parameters:
              gpu_count:
                componentInputParameter: gpu_count
              group:
                componentInputParameter: group
              image:
                componentInputParameter: image
              memory:
                componentInputParameter: memory
              node_selector:
                componentInputParameter: node_selector
              store:
                componentInputParameter: store
              tolerations:
                componentInputParameter: tolerations
          taskInfo:
            name: from-train-3
          triggerPolicy:
            strategy: ALL_UPSTREAM_TASKS_COMPLETED
    inputDefinitions:
      parameters:
        gpu_count:
          parameterType: STRING
        group:
          parameterType: STRING
        image:
          parameterType: STRING
        memory:
          parameterType: STRING
        node_selector:
          parameterType: STRUCT
        store:
          parameterType: STRING
        tolerations:
          parameterType: LIST
  comp-from-train-3:
    dag:
      tasks:
        exit-handler-61:
          componentRef:
            name: comp-exit-handler-61
          inputs:
            parameters:
              pipelinechannel--gpu_count:
                componentInputParameter: gpu_count
              pipelinechannel--group:
                componentInputParameter: group
              pipelinechannel--image:
                componentInputParameter: image
              pipelinechannel--memory:
                componentInputParameter: memory
              pipelinechannel--node_selector:
                componentInputParameter: node_selector
              pipelinechannel--store:
                componentInputParameter: store
              pipelinechannel--tolerations:
                componentInputParameter: tolerations
          taskInfo:
            name: train-3
        from-train-4:
          cachingOptions: {}
          componentRef:
            name: comp-from-train-4
          dependentTasks:
          - exit-handler-61
          inputs:
            parameters:
              gpu_count:
                componentInputParameter: gpu_count
              group:
                componentInputParameter: group
              image:
                componentInputParameter: image
              memory:
                componentInputParameter: memory
              node_selector:
                componentInputParameter: node_selector
              store:
                componentInputParameter: store
              tolerations:
                componentInputParameter: tolerations
          taskInfo:
            name: from-train-4
          triggerPolicy:
            strategy: ALL_UPSTREAM_TASKS_COMPLETED
    inputDefinitions:
      parameters:
        gpu_count:
          parameterType: STRING
        group:
          parameterType: STRING
        image:
          parameterType: STRING
        memory:
          parameterType: STRING
        node_selector:
          parameterType: STRUCT
        store:
          parameterType: STRING
        tolerations:
          parameterType: LIST
  comp-from-train-4:
    dag:
      tasks:
        exit-handler-71:
          componentRef:
            name: comp-exit-handler-71
          inputs:
            parameters:
              pipelinechannel--gpu_count:
                componentInputParameter: gpu_count
              pipelinechannel--group:
                componentInputParameter: group
              pipelinechannel--image:
                componentInputParameter: image
              pipelinechannel--memory:
                componentInputParameter: memory
              pipelinechannel--node_selector:
                componentInputParameter: node_selector
              pipelinechannel--store:
                componentInputParameter: store
              pipelinechannel--tolerations:
                componentInputParameter: tolerations
          taskInfo:
            name: train-4
        from-train-5:
          cachingOptions: {}
          componentRef:
            name: comp-from-train-5
          dependentTasks:
          - exit-handler-71
          inputs:
            parameters:
              gpu_count:
                componentInputParameter: gpu_count
              group:
                componentInputParameter: group
              image:
                componentInputParameter: image
              memory:
                componentInputParameter: memory
              node_selector:
                componentInputParameter: node_selector
              store:
                componentInputParameter: store
              tolerations:
                componentInputParameter: tolerations
          taskInfo:
            name: from-train-5
          triggerPolicy:
            strategy: ALL_UPSTREAM_TASKS_COMPLETED
    inputDefinitions:
      parameters:
        gpu_count:
          parameterType: STRING
        group:
          parameterType: STRING
        image:
          parameterType: STRING
        memory:
          parameterType: STRING
        node_selector:
          parameterType: STRUCT
        store:
          parameterType: STRING
        tolerations:
          parameterType: LIST
  comp-from-train-5:
    dag:
      tasks:
        exit-handler-81:
          componentRef:
            name: comp-exit-handler-81
          inputs:
            parameters:
              pipelinechannel--gpu_count:
                componentInputParameter: gpu_count
              pipelinechannel--group:
                componentInputParameter: group
              pipelinechannel--image:
                componentInputParameter: image
              pipelinechannel--memory:
                componentInputParameter: memory
              pipelinechannel--node_selector:
                componentInputParameter: node_selector
              pipelinechannel--store:
                componentInputParameter: store
              pipelinechannel--tolerations:
                componentInputParameter: tolerations
          taskInfo:
            name: train-5
        from-score:
          cachingOptions: {}
          componentRef:
            name: comp-from-score
          dependentTasks:
          - exit-handler-81
          inputs:
            parameters:
              gpu_count:
                componentInputParameter: gpu_count
              group:
                componentInputParameter: group
              image:
                componentInputParameter: image
              memory:
                componentInputParameter: memory
              node_selector:
                componentInputParameter: node_selector
              store:
                componentInputParameter: store
              tolerations:
                componentInputParameter: tolerations
          taskInfo:
            name: from-score
          triggerPolicy:
            strategy: ALL_UPSTREAM_TASKS_COMPLETED
    inputDefinitions:
      parameters:
        gpu_count:
          parameterType: STRING
        group:
          parameterType: STRING
        image:
          parameterType: STRING
        memory:
          parameterType: STRING
        node_selector:
          parameterType: STRUCT
        store:
          parameterType: STRING
        tolerations:
          parameterType: LIST
  comp-is-pending-train-1:
    executorLabel: exec-is-pending-train-1
    inputDefinitions:
      parameters:
        group:
          parameterType: STRING
        run_id:
          parameterType: STRING
        stage:
          parameterType: STRING
        store:
          parameterType: STRING
    outputDefinitions:
      parameters:
        Output:
          parameterType: STRING
  comp-is-pending-train-2:
    executorLabel: exec-is-pending-train-2
    inputDefinitions:
      parameters:
        group:
          parameterType: STRING
        run_id:
          parameterType: STRING
        stage:
          parameterType: STRING
        store:
          parameterType: STRING
    outputDefinitions:
      parameters:
        Output:
          parameterType: STRING
  comp-is-pending-train-3:
    executorLabel: exec-is-pending-train-3
    inputDefinitions:
      parameters:
        group:
          parameterType: STRING
        run_id:
          parameterType: STRING
        stage:
          parameterType: STRING
        store:
          parameterType: STRING
    outputDefinitions:
      parameters:
        Output:
          parameterType: STRING
  comp-is-pending-train-4:
    executorLabel: exec-is-pending-train-4
    inputDefinitions:
      parameters:
        group:
          parameterType: STRING
        run_id:
          parameterType: STRING
        stage:
          parameterType: STRING
        store:
          parameterType: STRING
    outputDefinitions:
      parameters:
        Output:
          parameterType: STRING
  comp-is-pending-train-5:
    executorLabel: exec-is-pending-train-5
    inputDefinitions:
      parameters:
        group:
          parameterType: STRING
        run_id:
          parameterType: STRING
        stage:
          parameterType: STRING
        store:
          parameterType: STRING
    outputDefinitions:
      parameters:
        Output:
          parameterType: STRING
  comp-list-data:
    executorLabel: exec-list-data
    inputDefinitions:
      parameters:
        run_id:
          parameterType: STRING
        store:
          parameterType: STRING
    outputDefinitions:
      parameters:
        Output:
          parameterType: LIST
  comp-list-pending-extract:
    executorLabel: exec-list-pending-extract
    inputDefinitions:
      parameters:
        group:
          parameterType: STRING
        run_id:
          parameterType: STRING
        stage:
          parameterType: STRING
        store:
          parameterType: STRING
    outputDefinitions:
      parameters:
        Output:
          parameterType: LIST
  comp-list-pending-score:
    executorLabel: exec-list-pending-score
    inputDefinitions:
      parameters:
        group:
          parameterType: STRING
        run_id:
          parameterType: STRING
        stage:
          parameterType: STRING
        store:
          parameterType: STRING
    outputDefinitions:
      parameters:
        Output:
          parameterType: LIST
  comp-list-pending-train-1:
    executorLabel: exec-list-pending-train-1
    inputDefinitions:
      parameters:
        group:
          parameterType: STRING
        run_id:
          parameterType: STRING
        stage:
          parameterType: STRING
        store:
          parameterType: STRING
    outputDefinitions:
      parameters:
        Output:
          parameterType: LIST
  comp-list-pending-train-2:
    executorLabel: exec-list-pending-train-2
    inputDefinitions:
      parameters:
        group:
          parameterType: STRING
        run_id:
          parameterType: STRING
        stage:
          parameterType: STRING
        store:
          parameterType: STRING
    outputDefinitions:
      parameters:
        Output:
          parameterType: LIST
  comp-list-pending-train-3:
    executorLabel: exec-list-pending-train-3
    inputDefinitions:
      parameters:
        group:
          parameterType: STRING
        run_id:
          parameterType: STRING
        stage:
          parameterType: STRING
        store:
          parameterType: STRING
    outputDefinitions:
      parameters:
        Output:
          parameterType: LIST
  comp-list-pending-train-4:
    executorLabel: exec-list-pending-train-4
    inputDefinitions:
      parameters:
        group:
          parameterType: STRING
        run_id:
          parameterType: STRING
        stage:
          parameterType: STRING
        store:
          parameterType: STRING
    outputDefinitions:
      parameters:
        Output:
          parameterType: LIST
  comp-list-pending-train-5:
    executorLabel: exec-list-pending-train-5
    inputDefinitions:
      parameters:
        group:
          parameterType: STRING
        run_id:
          parameterType: STRING
        stage:
          parameterType: STRING
        store:
          parameterType: STRING
    outputDefinitions:
      parameters:
        Output:
          parameterType: LIST
  comp-plan:
    executorLabel: exec-plan
    inputDefinitions:
      parameters:
        data:
          parameterType: STRING
        gpu_count:
          parameterType: STRING
        only:
          parameterType: STRING
        overrides:
          parameterType: STRING
        run_id:
          parameterType: STRING
        seeds:
          parameterType: NUMBER_INTEGER
        store:
          parameterType: STRING
        study:
          parameterType: STRING
    outputDefinitions:
      artifacts:
        summary:
          artifactType:
            schemaTitle: system.Markdown
            schemaVersion: 0.0.1
  comp-prepare:
    executorLabel: exec-prepare
    inputDefinitions:
      parameters:
        group:
          parameterType: STRING
        item:
          parameterType: STRING
        run_id:
          parameterType: STRING
        stage:
          parameterType: STRING
        store:
          parameterType: STRING
  comp-report:
    executorLabel: exec-report
    inputDefinitions:
      parameters:
        run_id:
          parameterType: STRING
        store:
          parameterType: STRING
    outputDefinitions:
      artifacts:
        files:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        page:
          artifactType:
            schemaTitle: system.HTML
            schemaVersion: 0.0.1
        scores:
          artifactType:
            schemaTitle: system.Metrics
            schemaVersion: 0.0.1
        tables:
          artifactType:
            schemaTitle: system.Markdown
            schemaVersion: 0.0.1
  comp-score:
    executorLabel: exec-score
    inputDefinitions:
      parameters:
        group:
          parameterType: STRING
        item:
          parameterType: STRING
        run_id:
          parameterType: STRING
        stage:
          parameterType: STRING
        store:
          parameterType: STRING
  comp-tables:
    executorLabel: exec-tables
    inputDefinitions:
      parameters:
        run_id:
          parameterType: STRING
        store:
          parameterType: STRING
    outputDefinitions:
      artifacts:
        files:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        page:
          artifactType:
            schemaTitle: system.HTML
            schemaVersion: 0.0.1
        tables:
          artifactType:
            schemaTitle: system.Markdown
            schemaVersion: 0.0.1
  comp-train-1:
    executorLabel: exec-train-1
    inputDefinitions:
      parameters:
        gpu_count:
          parameterType: STRING
        group:
          parameterType: STRING
        item:
          parameterType: STRING
        memory:
          parameterType: STRING
        run_id:
          parameterType: STRING
        stage:
          parameterType: STRING
        store:
          parameterType: STRING
  comp-train-2:
    executorLabel: exec-train-2
    inputDefinitions:
      parameters:
        gpu_count:
          parameterType: STRING
        group:
          parameterType: STRING
        item:
          parameterType: STRING
        memory:
          parameterType: STRING
        run_id:
          parameterType: STRING
        stage:
          parameterType: STRING
        store:
          parameterType: STRING
  comp-train-3:
    executorLabel: exec-train-3
    inputDefinitions:
      parameters:
        gpu_count:
          parameterType: STRING
        group:
          parameterType: STRING
        item:
          parameterType: STRING
        memory:
          parameterType: STRING
        run_id:
          parameterType: STRING
        stage:
          parameterType: STRING
        store:
          parameterType: STRING
  comp-train-4:
    executorLabel: exec-train-4
    inputDefinitions:
      parameters:
        gpu_count:
          parameterType: STRING
        group:
          parameterType: STRING
        item:
          parameterType: STRING
        memory:
          parameterType: STRING
        run_id:
          parameterType: STRING
        stage:
          parameterType: STRING
        store:
          parameterType: STRING
  comp-train-5:
    executorLabel: exec-train-5
    inputDefinitions:
      parameters:
        gpu_count:
          parameterType: STRING
        group:
          parameterType: STRING
        item:
          parameterType: STRING
        memory:
          parameterType: STRING
        run_id:
          parameterType: STRING
        stage:
          parameterType: STRING
        store:
          parameterType: STRING
deploymentSpec:
  executors:
    exec-choose-gpus:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - choose_gpus
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef choose_gpus(store: str, run_id: str, asked: str) -> str:\n  \
          \  from sed_pipelines.runners.kubeflow import pods\n\n    return pods.gpus_of(store,\
          \ run_id, asked)\n\n"
        image: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
        resources:
          cpuLimit: 4.0
          cpuRequest: 1.0
          memoryLimit: 8.589934592
          memoryRequest: 1.073741824
          resourceCpuLimit: '4'
          resourceCpuRequest: '1'
          resourceMemoryLimit: 8Gi
          resourceMemoryRequest: 1Gi
    exec-download:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - work
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef work(store: str, run_id: str, stage: str, group: str, item: str)\
          \ -> None:\n    from sed_pipelines.runners.kubeflow import pods\n\n    pods.make(store,\
          \ run_id, stage, group, item)\n\n"
        image: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
        resources:
          cpuLimit: 4.0
          cpuRequest: 1.0
          memoryLimit: 8.589934592
          memoryRequest: 1.073741824
          resourceCpuLimit: '4'
          resourceCpuRequest: '1'
          resourceMemoryLimit: 8Gi
          resourceMemoryRequest: 1Gi
    exec-extract:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - work
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef work(store: str, run_id: str, stage: str, group: str, item: str)\
          \ -> None:\n    from sed_pipelines.runners.kubeflow import pods\n\n    pods.make(store,\
          \ run_id, stage, group, item)\n\n"
        image: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
        resources:
          cpuLimit: 4.0
          cpuRequest: 1.0
          memoryLimit: 8.589934592
          memoryRequest: 1.073741824
          resourceCpuLimit: '4'
          resourceCpuRequest: '1'
          resourceMemoryLimit: 8Gi
          resourceMemoryRequest: 1Gi
    exec-is-pending-train-1:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - is_pending
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef is_pending(store: str, run_id: str, stage: str, group: str) ->\
          \ str:\n    from sed_pipelines.runners.kubeflow import pods\n\n    return\
          \ pods.is_pending(store, run_id, stage, group)\n\n"
        image: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
        resources:
          cpuLimit: 4.0
          cpuRequest: 1.0
          memoryLimit: 8.589934592
          memoryRequest: 1.073741824
          resourceCpuLimit: '4'
          resourceCpuRequest: '1'
          resourceMemoryLimit: 8Gi
          resourceMemoryRequest: 1Gi
    exec-is-pending-train-2:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - is_pending
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef is_pending(store: str, run_id: str, stage: str, group: str) ->\
          \ str:\n    from sed_pipelines.runners.kubeflow import pods\n\n    return\
          \ pods.is_pending(store, run_id, stage, group)\n\n"
        image: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
        resources:
          cpuLimit: 4.0
          cpuRequest: 1.0
          memoryLimit: 8.589934592
          memoryRequest: 1.073741824
          resourceCpuLimit: '4'
          resourceCpuRequest: '1'
          resourceMemoryLimit: 8Gi
          resourceMemoryRequest: 1Gi
    exec-is-pending-train-3:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - is_pending
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef is_pending(store: str, run_id: str, stage: str, group: str) ->\
          \ str:\n    from sed_pipelines.runners.kubeflow import pods\n\n    return\
          \ pods.is_pending(store, run_id, stage, group)\n\n"
        image: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
        resources:
          cpuLimit: 4.0
          cpuRequest: 1.0
          memoryLimit: 8.589934592
          memoryRequest: 1.073741824
          resourceCpuLimit: '4'
          resourceCpuRequest: '1'
          resourceMemoryLimit: 8Gi
          resourceMemoryRequest: 1Gi
    exec-is-pending-train-4:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - is_pending
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef is_pending(store: str, run_id: str, stage: str, group: str) ->\
          \ str:\n    from sed_pipelines.runners.kubeflow import pods\n\n    return\
          \ pods.is_pending(store, run_id, stage, group)\n\n"
        image: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
        resources:
          cpuLimit: 4.0
          cpuRequest: 1.0
          memoryLimit: 8.589934592
          memoryRequest: 1.073741824
          resourceCpuLimit: '4'
          resourceCpuRequest: '1'
          resourceMemoryLimit: 8Gi
          resourceMemoryRequest: 1Gi
    exec-is-pending-train-5:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - is_pending
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef is_pending(store: str, run_id: str, stage: str, group: str) ->\
          \ str:\n    from sed_pipelines.runners.kubeflow import pods\n\n    return\
          \ pods.is_pending(store, run_id, stage, group)\n\n"
        image: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
        resources:
          cpuLimit: 4.0
          cpuRequest: 1.0
          memoryLimit: 8.589934592
          memoryRequest: 1.073741824
          resourceCpuLimit: '4'
          resourceCpuRequest: '1'
          resourceMemoryLimit: 8Gi
          resourceMemoryRequest: 1Gi
    exec-list-data:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - list_data
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef list_data(store: str, run_id: str) -> List[str]:  # noqa: UP006\n\
          \    from sed_pipelines.runners.kubeflow import pods\n\n    return pods.groups(store,\
          \ run_id)\n\n"
        image: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
        resources:
          cpuLimit: 4.0
          cpuRequest: 1.0
          memoryLimit: 8.589934592
          memoryRequest: 1.073741824
          resourceCpuLimit: '4'
          resourceCpuRequest: '1'
          resourceMemoryLimit: 8Gi
          resourceMemoryRequest: 1Gi
    exec-list-pending-extract:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - list_pending
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef list_pending(store: str, run_id: str, stage: str, group: str)\
          \ -> List[str]:  # noqa: UP006\n    from sed_pipelines.runners.kubeflow\
          \ import pods\n\n    return pods.pending(store, run_id, stage, group)\n\n"
        image: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
        resources:
          cpuLimit: 4.0
          cpuRequest: 1.0
          memoryLimit: 8.589934592
          memoryRequest: 1.073741824
          resourceCpuLimit: '4'
          resourceCpuRequest: '1'
          resourceMemoryLimit: 8Gi
          resourceMemoryRequest: 1Gi
    exec-list-pending-score:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - list_pending
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef list_pending(store: str, run_id: str, stage: str, group: str)\
          \ -> List[str]:  # noqa: UP006\n    from sed_pipelines.runners.kubeflow\
          \ import pods\n\n    return pods.pending(store, run_id, stage, group)\n\n"
        image: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
        resources:
          cpuLimit: 4.0
          cpuRequest: 1.0
          memoryLimit: 8.589934592
          memoryRequest: 1.073741824
          resourceCpuLimit: '4'
          resourceCpuRequest: '1'
          resourceMemoryLimit: 8Gi
          resourceMemoryRequest: 1Gi
    exec-list-pending-train-1:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - list_pending
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef list_pending(store: str, run_id: str, stage: str, group: str)\
          \ -> List[str]:  # noqa: UP006\n    from sed_pipelines.runners.kubeflow\
          \ import pods\n\n    return pods.pending(store, run_id, stage, group)\n\n"
        image: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
        resources:
          cpuLimit: 4.0
          cpuRequest: 1.0
          memoryLimit: 8.589934592
          memoryRequest: 1.073741824
          resourceCpuLimit: '4'
          resourceCpuRequest: '1'
          resourceMemoryLimit: 8Gi
          resourceMemoryRequest: 1Gi
    exec-list-pending-train-2:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - list_pending
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef list_pending(store: str, run_id: str, stage: str, group: str)\
          \ -> List[str]:  # noqa: UP006\n    from sed_pipelines.runners.kubeflow\
          \ import pods\n\n    return pods.pending(store, run_id, stage, group)\n\n"
        image: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
        resources:
          cpuLimit: 4.0
          cpuRequest: 1.0
          memoryLimit: 8.589934592
          memoryRequest: 1.073741824
          resourceCpuLimit: '4'
          resourceCpuRequest: '1'
          resourceMemoryLimit: 8Gi
          resourceMemoryRequest: 1Gi
    exec-list-pending-train-3:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - list_pending
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef list_pending(store: str, run_id: str, stage: str, group: str)\
          \ -> List[str]:  # noqa: UP006\n    from sed_pipelines.runners.kubeflow\
          \ import pods\n\n    return pods.pending(store, run_id, stage, group)\n\n"
        image: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
        resources:
          cpuLimit: 4.0
          cpuRequest: 1.0
          memoryLimit: 8.589934592
          memoryRequest: 1.073741824
          resourceCpuLimit: '4'
          resourceCpuRequest: '1'
          resourceMemoryLimit: 8Gi
          resourceMemoryRequest: 1Gi
    exec-list-pending-train-4:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - list_pending
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef list_pending(store: str, run_id: str, stage: str, group: str)\
          \ -> List[str]:  # noqa: UP006\n    from sed_pipelines.runners.kubeflow\
          \ import pods\n\n    return pods.pending(store, run_id, stage, group)\n\n"
        image: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
        resources:
          cpuLimit: 4.0
          cpuRequest: 1.0
          memoryLimit: 8.589934592
          memoryRequest: 1.073741824
          resourceCpuLimit: '4'
          resourceCpuRequest: '1'
          resourceMemoryLimit: 8Gi
          resourceMemoryRequest: 1Gi
    exec-list-pending-train-5:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - list_pending
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef list_pending(store: str, run_id: str, stage: str, group: str)\
          \ -> List[str]:  # noqa: UP006\n    from sed_pipelines.runners.kubeflow\
          \ import pods\n\n    return pods.pending(store, run_id, stage, group)\n\n"
        image: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
        resources:
          cpuLimit: 4.0
          cpuRequest: 1.0
          memoryLimit: 8.589934592
          memoryRequest: 1.073741824
          resourceCpuLimit: '4'
          resourceCpuRequest: '1'
          resourceMemoryLimit: 8Gi
          resourceMemoryRequest: 1Gi
    exec-plan:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - plan
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef plan(\n    store: str, run_id: str, study: str, data: str, seeds:\
          \ int, only: str, overrides: str, gpu_count: str,\n    summary: Output[Markdown],\n\
          ) -> None:  # fmt: skip\n    from pathlib import Path\n\n    from sed_pipelines.runners.kubeflow\
          \ import pods\n\n    Path(summary.path).write_text(pods.plan(store, run_id,\
          \ study, data, seeds, only, overrides, gpu_count))\n\n"
        image: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
        resources:
          cpuLimit: 4.0
          cpuRequest: 1.0
          memoryLimit: 8.589934592
          memoryRequest: 1.073741824
          resourceCpuLimit: '4'
          resourceCpuRequest: '1'
          resourceMemoryLimit: 8Gi
          resourceMemoryRequest: 1Gi
    exec-prepare:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - work
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef work(store: str, run_id: str, stage: str, group: str, item: str)\
          \ -> None:\n    from sed_pipelines.runners.kubeflow import pods\n\n    pods.make(store,\
          \ run_id, stage, group, item)\n\n"
        image: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
        resources:
          cpuLimit: 4.0
          cpuRequest: 1.0
          memoryLimit: 8.589934592
          memoryRequest: 1.073741824
          resourceCpuLimit: '4'
          resourceCpuRequest: '1'
          resourceMemoryLimit: 8Gi
          resourceMemoryRequest: 1Gi
    exec-report:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - report
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef report(\n    store: str, run_id: str,\n    tables: Output[Markdown],\
          \ page: Output[HTML], files: Output[Artifact], scores: Output[Metrics],\n\
          ) -> None:  # fmt: skip\n    from sed_pipelines.runners.kubeflow import\
          \ pods\n\n    for name, value in pods.report(store, run_id, tables.path,\
          \ page.path, files.path).items():\n        scores.log_metric(name, value)\n\
          \n"
        image: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
        resources:
          cpuLimit: 4.0
          cpuRequest: 1.0
          memoryLimit: 8.589934592
          memoryRequest: 1.073741824
          resourceCpuLimit: '4'
          resourceCpuRequest: '1'
          resourceMemoryLimit: 8Gi
          resourceMemoryRequest: 1Gi
    exec-score:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - work
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef work(store: str, run_id: str, stage: str, group: str, item: str)\
          \ -> None:\n    from sed_pipelines.runners.kubeflow import pods\n\n    pods.make(store,\
          \ run_id, stage, group, item)\n\n"
        image: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
        resources:
          cpuLimit: 4.0
          cpuRequest: 1.0
          memoryLimit: 8.589934592
          memoryRequest: 1.073741824
          resourceCpuLimit: '4'
          resourceCpuRequest: '1'
          resourceMemoryLimit: 8Gi
          resourceMemoryRequest: 1Gi
    exec-tables:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - tables_so_far
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef tables_so_far(\n    store: str, run_id: str, tables: Output[Markdown],\
          \ page: Output[HTML], files: Output[Artifact]\n) -> None:\n    from sed_pipelines.runners.kubeflow\
          \ import pods\n\n    pods.tables_so_far(store, run_id, tables.path, page.path,\
          \ files.path)\n\n"
        image: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
        resources:
          cpuLimit: 4.0
          cpuRequest: 1.0
          memoryLimit: 8.589934592
          memoryRequest: 1.073741824
          resourceCpuLimit: '4'
          resourceCpuRequest: '1'
          resourceMemoryLimit: 8Gi
          resourceMemoryRequest: 1Gi
    exec-train-1:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - train
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef train(store: str, run_id: str, stage: str, group: str, item:\
          \ str, gpu_count: str, memory: str) -> None:\n    # Inside a loop, a parameter\
          \ reaches the pod's resources only if it is an argument too.\n    from sed_pipelines.runners.kubeflow\
          \ import pods\n\n    pods.make(store, run_id, stage, group, item, gpu_count)\n\
          \n"
        image: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
        resources:
          accelerator:
            resourceCount: '{{$.inputs.parameters[''pipelinechannel--gpu_count'']}}'
            resourceType: nvidia.com/gpu
            type: nvidia.com/gpu
          cpuLimit: 4.0
          cpuRequest: 1.0
          resourceCpuLimit: '4'
          resourceCpuRequest: '1'
          resourceMemoryLimit: '{{$.inputs.parameters[''pipelinechannel--memory'']}}'
          resourceMemoryRequest: '{{$.inputs.parameters[''pipelinechannel--memory'']}}'
    exec-train-2:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - train
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef train(store: str, run_id: str, stage: str, group: str, item:\
          \ str, gpu_count: str, memory: str) -> None:\n    # Inside a loop, a parameter\
          \ reaches the pod's resources only if it is an argument too.\n    from sed_pipelines.runners.kubeflow\
          \ import pods\n\n    pods.make(store, run_id, stage, group, item, gpu_count)\n\
          \n"
        image: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
        resources:
          accelerator:
            resourceCount: '{{$.inputs.parameters[''pipelinechannel--gpu_count'']}}'
            resourceType: nvidia.com/gpu
            type: nvidia.com/gpu
          cpuLimit: 4.0
          cpuRequest: 1.0
          resourceCpuLimit: '4'
          resourceCpuRequest: '1'
          resourceMemoryLimit: '{{$.inputs.parameters[''pipelinechannel--memory'']}}'
          resourceMemoryRequest: '{{$.inputs.parameters[''pipelinechannel--memory'']}}'
    exec-train-3:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - train
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef train(store: str, run_id: str, stage: str, group: str, item:\
          \ str, gpu_count: str, memory: str) -> None:\n    # Inside a loop, a parameter\
          \ reaches the pod's resources only if it is an argument too.\n    from sed_pipelines.runners.kubeflow\
          \ import pods\n\n    pods.make(store, run_id, stage, group, item, gpu_count)\n\
          \n"
        image: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
        resources:
          accelerator:
            resourceCount: '{{$.inputs.parameters[''pipelinechannel--gpu_count'']}}'
            resourceType: nvidia.com/gpu
            type: nvidia.com/gpu
          cpuLimit: 4.0
          cpuRequest: 1.0
          resourceCpuLimit: '4'
          resourceCpuRequest: '1'
          resourceMemoryLimit: '{{$.inputs.parameters[''pipelinechannel--memory'']}}'
          resourceMemoryRequest: '{{$.inputs.parameters[''pipelinechannel--memory'']}}'
    exec-train-4:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - train
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef train(store: str, run_id: str, stage: str, group: str, item:\
          \ str, gpu_count: str, memory: str) -> None:\n    # Inside a loop, a parameter\
          \ reaches the pod's resources only if it is an argument too.\n    from sed_pipelines.runners.kubeflow\
          \ import pods\n\n    pods.make(store, run_id, stage, group, item, gpu_count)\n\
          \n"
        image: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
        resources:
          accelerator:
            resourceCount: '{{$.inputs.parameters[''pipelinechannel--gpu_count'']}}'
            resourceType: nvidia.com/gpu
            type: nvidia.com/gpu
          cpuLimit: 4.0
          cpuRequest: 1.0
          resourceCpuLimit: '4'
          resourceCpuRequest: '1'
          resourceMemoryLimit: '{{$.inputs.parameters[''pipelinechannel--memory'']}}'
          resourceMemoryRequest: '{{$.inputs.parameters[''pipelinechannel--memory'']}}'
    exec-train-5:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - train
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef train(store: str, run_id: str, stage: str, group: str, item:\
          \ str, gpu_count: str, memory: str) -> None:\n    # Inside a loop, a parameter\
          \ reaches the pod's resources only if it is an argument too.\n    from sed_pipelines.runners.kubeflow\
          \ import pods\n\n    pods.make(store, run_id, stage, group, item, gpu_count)\n\
          \n"
        image: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
        resources:
          accelerator:
            resourceCount: '{{$.inputs.parameters[''pipelinechannel--gpu_count'']}}'
            resourceType: nvidia.com/gpu
            type: nvidia.com/gpu
          cpuLimit: 4.0
          cpuRequest: 1.0
          resourceCpuLimit: '4'
          resourceCpuRequest: '1'
          resourceMemoryLimit: '{{$.inputs.parameters[''pipelinechannel--memory'']}}'
          resourceMemoryRequest: '{{$.inputs.parameters[''pipelinechannel--memory'']}}'
pipelineInfo:
  description: Train and score every arm and seed of a sedlab study.
  name: sedlab-ablation
root:
  dag:
    tasks:
      exit-handler-1:
        componentRef:
          name: comp-exit-handler-1
        inputs:
          parameters:
            pipelinechannel--data:
              componentInputParameter: data
            pipelinechannel--gpu_count:
              componentInputParameter: gpu_count
            pipelinechannel--image:
              componentInputParameter: image
            pipelinechannel--memory:
              componentInputParameter: memory
            pipelinechannel--node_selector:
              componentInputParameter: node_selector
            pipelinechannel--only:
              componentInputParameter: only
            pipelinechannel--overrides:
              componentInputParameter: overrides
            pipelinechannel--seeds:
              componentInputParameter: seeds
            pipelinechannel--store:
              componentInputParameter: store
            pipelinechannel--study:
              componentInputParameter: study
            pipelinechannel--tolerations:
              componentInputParameter: tolerations
        taskInfo:
          name: study
      report:
        cachingOptions: {}
        componentRef:
          name: comp-report
        dependentTasks:
        - exit-handler-1
        inputs:
          parameters:
            base_image:
              runtimeValue:
                constant: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
            pipelinechannel--image:
              componentInputParameter: image
            run_id:
              runtimeValue:
                constant: '{{$.pipeline_job_uuid}}'
            store:
              componentInputParameter: store
        retryPolicy:
          backoffDuration: 30s
          backoffFactor: 1.0
          backoffMaxDuration: 31536000s
          maxRetryCount: 10
        taskInfo:
          name: report
        triggerPolicy:
          strategy: ALL_UPSTREAM_TASKS_COMPLETED
  inputDefinitions:
    parameters:
      data:
        defaultValue: ''
        isOptional: true
        parameterType: STRING
      gpu_count:
        defaultValue: auto
        isOptional: true
        parameterType: STRING
      image:
        defaultValue: localhost/sedlab:0.1.0
        isOptional: true
        parameterType: STRING
      memory:
        defaultValue: 8Gi
        isOptional: true
        parameterType: STRING
      node_selector:
        defaultValue: {}
        isOptional: true
        parameterType: STRUCT
      only:
        defaultValue: ''
        isOptional: true
        parameterType: STRING
      overrides:
        defaultValue: ''
        isOptional: true
        parameterType: STRING
      seeds:
        defaultValue: 0.0
        isOptional: true
        parameterType: NUMBER_INTEGER
      store:
        defaultValue: s3://sedlab/store
        isOptional: true
        parameterType: STRING
      study:
        defaultValue: demo
        isOptional: true
        parameterType: STRING
      tolerations:
        defaultValue: []
        isOptional: true
        parameterType: LIST
schemaVersion: 2.1.0
sdkVersion: kfp-2.18.2
---
platforms:
  kubernetes:
    deploymentSpec:
      executors:
        exec-choose-gpus:
          secretAsEnv:
          - keyToEnv:
            - envVar: SEDLAB_AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: SEDLAB_AWS_DEFAULT_REGION
              secretKey: AWS_DEFAULT_REGION
            - envVar: SEDLAB_AWS_ENDPOINT_URL
              secretKey: AWS_ENDPOINT_URL
            - envVar: SEDLAB_AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            - envVar: SEDLAB_AWS_SESSION_TOKEN
              secretKey: AWS_SESSION_TOKEN
            - envVar: MLFLOW_TRACKING_PASSWORD
              secretKey: MLFLOW_TRACKING_PASSWORD
            - envVar: MLFLOW_TRACKING_TOKEN
              secretKey: MLFLOW_TRACKING_TOKEN
            - envVar: MLFLOW_TRACKING_URI
              secretKey: MLFLOW_TRACKING_URI
            - envVar: MLFLOW_TRACKING_USERNAME
              secretKey: MLFLOW_TRACKING_USERNAME
            - envVar: SEDLAB_CACHE
              secretKey: SEDLAB_CACHE
            - envVar: SEDLAB_KFP_URL
              secretKey: SEDLAB_KFP_URL
            - envVar: SEDLAB_MLFLOW_URL
              secretKey: SEDLAB_MLFLOW_URL
            - envVar: SEDLAB_STALL_SECONDS
              secretKey: SEDLAB_STALL_SECONDS
            - envVar: SEDLAB_YOUTUBE_CLIPS_AN_HOUR
              secretKey: SEDLAB_YOUTUBE_CLIPS_AN_HOUR
            - envVar: SEDLAB_YOUTUBE_COOKIES
              secretKey: SEDLAB_YOUTUBE_COOKIES
            optional: true
            secretName: sedlab
            secretNameParameter:
              runtimeValue:
                constant: sedlab
        exec-download:
          secretAsEnv:
          - keyToEnv:
            - envVar: SEDLAB_AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: SEDLAB_AWS_DEFAULT_REGION
              secretKey: AWS_DEFAULT_REGION
            - envVar: SEDLAB_AWS_ENDPOINT_URL
              secretKey: AWS_ENDPOINT_URL
            - envVar: SEDLAB_AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            - envVar: SEDLAB_AWS_SESSION_TOKEN
              secretKey: AWS_SESSION_TOKEN
            - envVar: MLFLOW_TRACKING_PASSWORD
              secretKey: MLFLOW_TRACKING_PASSWORD
            - envVar: MLFLOW_TRACKING_TOKEN
              secretKey: MLFLOW_TRACKING_TOKEN
            - envVar: MLFLOW_TRACKING_URI
              secretKey: MLFLOW_TRACKING_URI
            - envVar: MLFLOW_TRACKING_USERNAME
              secretKey: MLFLOW_TRACKING_USERNAME
            - envVar: SEDLAB_CACHE
              secretKey: SEDLAB_CACHE
            - envVar: SEDLAB_KFP_URL
              secretKey: SEDLAB_KFP_URL
            - envVar: SEDLAB_MLFLOW_URL
              secretKey: SEDLAB_MLFLOW_URL
            - envVar: SEDLAB_STALL_SECONDS
              secretKey: SEDLAB_STALL_SECONDS
            - envVar: SEDLAB_YOUTUBE_CLIPS_AN_HOUR
              secretKey: SEDLAB_YOUTUBE_CLIPS_AN_HOUR
            - envVar: SEDLAB_YOUTUBE_COOKIES
              secretKey: SEDLAB_YOUTUBE_COOKIES
            optional: true
            secretName: sedlab
            secretNameParameter:
              runtimeValue:
                constant: sedlab
        exec-extract:
          secretAsEnv:
          - keyToEnv:
            - envVar: SEDLAB_AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: SEDLAB_AWS_DEFAULT_REGION
              secretKey: AWS_DEFAULT_REGION
            - envVar: SEDLAB_AWS_ENDPOINT_URL
              secretKey: AWS_ENDPOINT_URL
            - envVar: SEDLAB_AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            - envVar: SEDLAB_AWS_SESSION_TOKEN
              secretKey: AWS_SESSION_TOKEN
            - envVar: MLFLOW_TRACKING_PASSWORD
              secretKey: MLFLOW_TRACKING_PASSWORD
            - envVar: MLFLOW_TRACKING_TOKEN
              secretKey: MLFLOW_TRACKING_TOKEN
            - envVar: MLFLOW_TRACKING_URI
              secretKey: MLFLOW_TRACKING_URI
            - envVar: MLFLOW_TRACKING_USERNAME
              secretKey: MLFLOW_TRACKING_USERNAME
            - envVar: SEDLAB_CACHE
              secretKey: SEDLAB_CACHE
            - envVar: SEDLAB_KFP_URL
              secretKey: SEDLAB_KFP_URL
            - envVar: SEDLAB_MLFLOW_URL
              secretKey: SEDLAB_MLFLOW_URL
            - envVar: SEDLAB_STALL_SECONDS
              secretKey: SEDLAB_STALL_SECONDS
            - envVar: SEDLAB_YOUTUBE_CLIPS_AN_HOUR
              secretKey: SEDLAB_YOUTUBE_CLIPS_AN_HOUR
            - envVar: SEDLAB_YOUTUBE_COOKIES
              secretKey: SEDLAB_YOUTUBE_COOKIES
            optional: true
            secretName: sedlab
            secretNameParameter:
              runtimeValue:
                constant: sedlab
        exec-is-pending-train-1:
          secretAsEnv:
          - keyToEnv:
            - envVar: SEDLAB_AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: SEDLAB_AWS_DEFAULT_REGION
              secretKey: AWS_DEFAULT_REGION
            - envVar: SEDLAB_AWS_ENDPOINT_URL
              secretKey: AWS_ENDPOINT_URL
            - envVar: SEDLAB_AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            - envVar: SEDLAB_AWS_SESSION_TOKEN
              secretKey: AWS_SESSION_TOKEN
            - envVar: MLFLOW_TRACKING_PASSWORD
              secretKey: MLFLOW_TRACKING_PASSWORD
            - envVar: MLFLOW_TRACKING_TOKEN
              secretKey: MLFLOW_TRACKING_TOKEN
            - envVar: MLFLOW_TRACKING_URI
              secretKey: MLFLOW_TRACKING_URI
            - envVar: MLFLOW_TRACKING_USERNAME
              secretKey: MLFLOW_TRACKING_USERNAME
            - envVar: SEDLAB_CACHE
              secretKey: SEDLAB_CACHE
            - envVar: SEDLAB_KFP_URL
              secretKey: SEDLAB_KFP_URL
            - envVar: SEDLAB_MLFLOW_URL
              secretKey: SEDLAB_MLFLOW_URL
            - envVar: SEDLAB_STALL_SECONDS
              secretKey: SEDLAB_STALL_SECONDS
            - envVar: SEDLAB_YOUTUBE_CLIPS_AN_HOUR
              secretKey: SEDLAB_YOUTUBE_CLIPS_AN_HOUR
            - envVar: SEDLAB_YOUTUBE_COOKIES
              secretKey: SEDLAB_YOUTUBE_COOKIES
            optional: true
            secretName: sedlab
            secretNameParameter:
              runtimeValue:
                constant: sedlab
        exec-is-pending-train-2:
          secretAsEnv:
          - keyToEnv:
            - envVar: SEDLAB_AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: SEDLAB_AWS_DEFAULT_REGION
              secretKey: AWS_DEFAULT_REGION
            - envVar: SEDLAB_AWS_ENDPOINT_URL
              secretKey: AWS_ENDPOINT_URL
            - envVar: SEDLAB_AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            - envVar: SEDLAB_AWS_SESSION_TOKEN
              secretKey: AWS_SESSION_TOKEN
            - envVar: MLFLOW_TRACKING_PASSWORD
              secretKey: MLFLOW_TRACKING_PASSWORD
            - envVar: MLFLOW_TRACKING_TOKEN
              secretKey: MLFLOW_TRACKING_TOKEN
            - envVar: MLFLOW_TRACKING_URI
              secretKey: MLFLOW_TRACKING_URI
            - envVar: MLFLOW_TRACKING_USERNAME
              secretKey: MLFLOW_TRACKING_USERNAME
            - envVar: SEDLAB_CACHE
              secretKey: SEDLAB_CACHE
            - envVar: SEDLAB_KFP_URL
              secretKey: SEDLAB_KFP_URL
            - envVar: SEDLAB_MLFLOW_URL
              secretKey: SEDLAB_MLFLOW_URL
            - envVar: SEDLAB_STALL_SECONDS
              secretKey: SEDLAB_STALL_SECONDS
            - envVar: SEDLAB_YOUTUBE_CLIPS_AN_HOUR
              secretKey: SEDLAB_YOUTUBE_CLIPS_AN_HOUR
            - envVar: SEDLAB_YOUTUBE_COOKIES
              secretKey: SEDLAB_YOUTUBE_COOKIES
            optional: true
            secretName: sedlab
            secretNameParameter:
              runtimeValue:
                constant: sedlab
        exec-is-pending-train-3:
          secretAsEnv:
          - keyToEnv:
            - envVar: SEDLAB_AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: SEDLAB_AWS_DEFAULT_REGION
              secretKey: AWS_DEFAULT_REGION
            - envVar: SEDLAB_AWS_ENDPOINT_URL
              secretKey: AWS_ENDPOINT_URL
            - envVar: SEDLAB_AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            - envVar: SEDLAB_AWS_SESSION_TOKEN
              secretKey: AWS_SESSION_TOKEN
            - envVar: MLFLOW_TRACKING_PASSWORD
              secretKey: MLFLOW_TRACKING_PASSWORD
            - envVar: MLFLOW_TRACKING_TOKEN
              secretKey: MLFLOW_TRACKING_TOKEN
            - envVar: MLFLOW_TRACKING_URI
              secretKey: MLFLOW_TRACKING_URI
            - envVar: MLFLOW_TRACKING_USERNAME
              secretKey: MLFLOW_TRACKING_USERNAME
            - envVar: SEDLAB_CACHE
              secretKey: SEDLAB_CACHE
            - envVar: SEDLAB_KFP_URL
              secretKey: SEDLAB_KFP_URL
            - envVar: SEDLAB_MLFLOW_URL
              secretKey: SEDLAB_MLFLOW_URL
            - envVar: SEDLAB_STALL_SECONDS
              secretKey: SEDLAB_STALL_SECONDS
            - envVar: SEDLAB_YOUTUBE_CLIPS_AN_HOUR
              secretKey: SEDLAB_YOUTUBE_CLIPS_AN_HOUR
            - envVar: SEDLAB_YOUTUBE_COOKIES
              secretKey: SEDLAB_YOUTUBE_COOKIES
            optional: true
            secretName: sedlab
            secretNameParameter:
              runtimeValue:
                constant: sedlab
        exec-is-pending-train-4:
          secretAsEnv:
          - keyToEnv:
            - envVar: SEDLAB_AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: SEDLAB_AWS_DEFAULT_REGION
              secretKey: AWS_DEFAULT_REGION
            - envVar: SEDLAB_AWS_ENDPOINT_URL
              secretKey: AWS_ENDPOINT_URL
            - envVar: SEDLAB_AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            - envVar: SEDLAB_AWS_SESSION_TOKEN
              secretKey: AWS_SESSION_TOKEN
            - envVar: MLFLOW_TRACKING_PASSWORD
              secretKey: MLFLOW_TRACKING_PASSWORD
            - envVar: MLFLOW_TRACKING_TOKEN
              secretKey: MLFLOW_TRACKING_TOKEN
            - envVar: MLFLOW_TRACKING_URI
              secretKey: MLFLOW_TRACKING_URI
            - envVar: MLFLOW_TRACKING_USERNAME
              secretKey: MLFLOW_TRACKING_USERNAME
            - envVar: SEDLAB_CACHE
              secretKey: SEDLAB_CACHE
            - envVar: SEDLAB_KFP_URL
              secretKey: SEDLAB_KFP_URL
            - envVar: SEDLAB_MLFLOW_URL
              secretKey: SEDLAB_MLFLOW_URL
            - envVar: SEDLAB_STALL_SECONDS
              secretKey: SEDLAB_STALL_SECONDS
            - envVar: SEDLAB_YOUTUBE_CLIPS_AN_HOUR
              secretKey: SEDLAB_YOUTUBE_CLIPS_AN_HOUR
            - envVar: SEDLAB_YOUTUBE_COOKIES
              secretKey: SEDLAB_YOUTUBE_COOKIES
            optional: true
            secretName: sedlab
            secretNameParameter:
              runtimeValue:
                constant: sedlab
        exec-is-pending-train-5:
          secretAsEnv:
          - keyToEnv:
            - envVar: SEDLAB_AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: SEDLAB_AWS_DEFAULT_REGION
              secretKey: AWS_DEFAULT_REGION
            - envVar: SEDLAB_AWS_ENDPOINT_URL
              secretKey: AWS_ENDPOINT_URL
            - envVar: SEDLAB_AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            - envVar: SEDLAB_AWS_SESSION_TOKEN
              secretKey: AWS_SESSION_TOKEN
            - envVar: MLFLOW_TRACKING_PASSWORD
              secretKey: MLFLOW_TRACKING_PASSWORD
            - envVar: MLFLOW_TRACKING_TOKEN
              secretKey: MLFLOW_TRACKING_TOKEN
            - envVar: MLFLOW_TRACKING_URI
              secretKey: MLFLOW_TRACKING_URI
            - envVar: MLFLOW_TRACKING_USERNAME
              secretKey: MLFLOW_TRACKING_USERNAME
            - envVar: SEDLAB_CACHE
              secretKey: SEDLAB_CACHE
            - envVar: SEDLAB_KFP_URL
              secretKey: SEDLAB_KFP_URL
            - envVar: SEDLAB_MLFLOW_URL
              secretKey: SEDLAB_MLFLOW_URL
            - envVar: SEDLAB_STALL_SECONDS
              secretKey: SEDLAB_STALL_SECONDS
            - envVar: SEDLAB_YOUTUBE_CLIPS_AN_HOUR
              secretKey: SEDLAB_YOUTUBE_CLIPS_AN_HOUR
            - envVar: SEDLAB_YOUTUBE_COOKIES
              secretKey: SEDLAB_YOUTUBE_COOKIES
            optional: true
            secretName: sedlab
            secretNameParameter:
              runtimeValue:
                constant: sedlab
        exec-list-data:
          secretAsEnv:
          - keyToEnv:
            - envVar: SEDLAB_AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: SEDLAB_AWS_DEFAULT_REGION
              secretKey: AWS_DEFAULT_REGION
            - envVar: SEDLAB_AWS_ENDPOINT_URL
              secretKey: AWS_ENDPOINT_URL
            - envVar: SEDLAB_AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            - envVar: SEDLAB_AWS_SESSION_TOKEN
              secretKey: AWS_SESSION_TOKEN
            - envVar: MLFLOW_TRACKING_PASSWORD
              secretKey: MLFLOW_TRACKING_PASSWORD
            - envVar: MLFLOW_TRACKING_TOKEN
              secretKey: MLFLOW_TRACKING_TOKEN
            - envVar: MLFLOW_TRACKING_URI
              secretKey: MLFLOW_TRACKING_URI
            - envVar: MLFLOW_TRACKING_USERNAME
              secretKey: MLFLOW_TRACKING_USERNAME
            - envVar: SEDLAB_CACHE
              secretKey: SEDLAB_CACHE
            - envVar: SEDLAB_KFP_URL
              secretKey: SEDLAB_KFP_URL
            - envVar: SEDLAB_MLFLOW_URL
              secretKey: SEDLAB_MLFLOW_URL
            - envVar: SEDLAB_STALL_SECONDS
              secretKey: SEDLAB_STALL_SECONDS
            - envVar: SEDLAB_YOUTUBE_CLIPS_AN_HOUR
              secretKey: SEDLAB_YOUTUBE_CLIPS_AN_HOUR
            - envVar: SEDLAB_YOUTUBE_COOKIES
              secretKey: SEDLAB_YOUTUBE_COOKIES
            optional: true
            secretName: sedlab
            secretNameParameter:
              runtimeValue:
                constant: sedlab
        exec-list-pending-extract:
          secretAsEnv:
          - keyToEnv:
            - envVar: SEDLAB_AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: SEDLAB_AWS_DEFAULT_REGION
              secretKey: AWS_DEFAULT_REGION
            - envVar: SEDLAB_AWS_ENDPOINT_URL
              secretKey: AWS_ENDPOINT_URL
            - envVar: SEDLAB_AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            - envVar: SEDLAB_AWS_SESSION_TOKEN
              secretKey: AWS_SESSION_TOKEN
            - envVar: MLFLOW_TRACKING_PASSWORD
              secretKey: MLFLOW_TRACKING_PASSWORD
            - envVar: MLFLOW_TRACKING_TOKEN
              secretKey: MLFLOW_TRACKING_TOKEN
            - envVar: MLFLOW_TRACKING_URI
              secretKey: MLFLOW_TRACKING_URI
            - envVar: MLFLOW_TRACKING_USERNAME
              secretKey: MLFLOW_TRACKING_USERNAME
            - envVar: SEDLAB_CACHE
              secretKey: SEDLAB_CACHE
            - envVar: SEDLAB_KFP_URL
              secretKey: SEDLAB_KFP_URL
            - envVar: SEDLAB_MLFLOW_URL
              secretKey: SEDLAB_MLFLOW_URL
            - envVar: SEDLAB_STALL_SECONDS
              secretKey: SEDLAB_STALL_SECONDS
            - envVar: SEDLAB_YOUTUBE_CLIPS_AN_HOUR
              secretKey: SEDLAB_YOUTUBE_CLIPS_AN_HOUR
            - envVar: SEDLAB_YOUTUBE_COOKIES
              secretKey: SEDLAB_YOUTUBE_COOKIES
            optional: true
            secretName: sedlab
            secretNameParameter:
              runtimeValue:
                constant: sedlab
        exec-list-pending-score:
          secretAsEnv:
          - keyToEnv:
            - envVar: SEDLAB_AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: SEDLAB_AWS_DEFAULT_REGION
              secretKey: AWS_DEFAULT_REGION
            - envVar: SEDLAB_AWS_ENDPOINT_URL
              secretKey: AWS_ENDPOINT_URL
            - envVar: SEDLAB_AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            - envVar: SEDLAB_AWS_SESSION_TOKEN
              secretKey: AWS_SESSION_TOKEN
            - envVar: MLFLOW_TRACKING_PASSWORD
              secretKey: MLFLOW_TRACKING_PASSWORD
            - envVar: MLFLOW_TRACKING_TOKEN
              secretKey: MLFLOW_TRACKING_TOKEN
            - envVar: MLFLOW_TRACKING_URI
              secretKey: MLFLOW_TRACKING_URI
            - envVar: MLFLOW_TRACKING_USERNAME
              secretKey: MLFLOW_TRACKING_USERNAME
            - envVar: SEDLAB_CACHE
              secretKey: SEDLAB_CACHE
            - envVar: SEDLAB_KFP_URL
              secretKey: SEDLAB_KFP_URL
            - envVar: SEDLAB_MLFLOW_URL
              secretKey: SEDLAB_MLFLOW_URL
            - envVar: SEDLAB_STALL_SECONDS
              secretKey: SEDLAB_STALL_SECONDS
            - envVar: SEDLAB_YOUTUBE_CLIPS_AN_HOUR
              secretKey: SEDLAB_YOUTUBE_CLIPS_AN_HOUR
            - envVar: SEDLAB_YOUTUBE_COOKIES
              secretKey: SEDLAB_YOUTUBE_COOKIES
            optional: true
            secretName: sedlab
            secretNameParameter:
              runtimeValue:
                constant: sedlab
        exec-list-pending-train-1:
          secretAsEnv:
          - keyToEnv:
            - envVar: SEDLAB_AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: SEDLAB_AWS_DEFAULT_REGION
              secretKey: AWS_DEFAULT_REGION
            - envVar: SEDLAB_AWS_ENDPOINT_URL
              secretKey: AWS_ENDPOINT_URL
            - envVar: SEDLAB_AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            - envVar: SEDLAB_AWS_SESSION_TOKEN
              secretKey: AWS_SESSION_TOKEN
            - envVar: MLFLOW_TRACKING_PASSWORD
              secretKey: MLFLOW_TRACKING_PASSWORD
            - envVar: MLFLOW_TRACKING_TOKEN
              secretKey: MLFLOW_TRACKING_TOKEN
            - envVar: MLFLOW_TRACKING_URI
              secretKey: MLFLOW_TRACKING_URI
            - envVar: MLFLOW_TRACKING_USERNAME
              secretKey: MLFLOW_TRACKING_USERNAME
            - envVar: SEDLAB_CACHE
              secretKey: SEDLAB_CACHE
            - envVar: SEDLAB_KFP_URL
              secretKey: SEDLAB_KFP_URL
            - envVar: SEDLAB_MLFLOW_URL
              secretKey: SEDLAB_MLFLOW_URL
            - envVar: SEDLAB_STALL_SECONDS
              secretKey: SEDLAB_STALL_SECONDS
            - envVar: SEDLAB_YOUTUBE_CLIPS_AN_HOUR
              secretKey: SEDLAB_YOUTUBE_CLIPS_AN_HOUR
            - envVar: SEDLAB_YOUTUBE_COOKIES
              secretKey: SEDLAB_YOUTUBE_COOKIES
            optional: true
            secretName: sedlab
            secretNameParameter:
              runtimeValue:
                constant: sedlab
        exec-list-pending-train-2:
          secretAsEnv:
          - keyToEnv:
            - envVar: SEDLAB_AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: SEDLAB_AWS_DEFAULT_REGION
              secretKey: AWS_DEFAULT_REGION
            - envVar: SEDLAB_AWS_ENDPOINT_URL
              secretKey: AWS_ENDPOINT_URL
            - envVar: SEDLAB_AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            - envVar: SEDLAB_AWS_SESSION_TOKEN
              secretKey: AWS_SESSION_TOKEN
            - envVar: MLFLOW_TRACKING_PASSWORD
              secretKey: MLFLOW_TRACKING_PASSWORD
            - envVar: MLFLOW_TRACKING_TOKEN
              secretKey: MLFLOW_TRACKING_TOKEN
            - envVar: MLFLOW_TRACKING_URI
              secretKey: MLFLOW_TRACKING_URI
            - envVar: MLFLOW_TRACKING_USERNAME
              secretKey: MLFLOW_TRACKING_USERNAME
            - envVar: SEDLAB_CACHE
              secretKey: SEDLAB_CACHE
            - envVar: SEDLAB_KFP_URL
              secretKey: SEDLAB_KFP_URL
            - envVar: SEDLAB_MLFLOW_URL
              secretKey: SEDLAB_MLFLOW_URL
            - envVar: SEDLAB_STALL_SECONDS
              secretKey: SEDLAB_STALL_SECONDS
            - envVar: SEDLAB_YOUTUBE_CLIPS_AN_HOUR
              secretKey: SEDLAB_YOUTUBE_CLIPS_AN_HOUR
            - envVar: SEDLAB_YOUTUBE_COOKIES
              secretKey: SEDLAB_YOUTUBE_COOKIES
            optional: true
            secretName: sedlab
            secretNameParameter:
              runtimeValue:
                constant: sedlab
        exec-list-pending-train-3:
          secretAsEnv:
          - keyToEnv:
            - envVar: SEDLAB_AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: SEDLAB_AWS_DEFAULT_REGION
              secretKey: AWS_DEFAULT_REGION
            - envVar: SEDLAB_AWS_ENDPOINT_URL
              secretKey: AWS_ENDPOINT_URL
            - envVar: SEDLAB_AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            - envVar: SEDLAB_AWS_SESSION_TOKEN
              secretKey: AWS_SESSION_TOKEN
            - envVar: MLFLOW_TRACKING_PASSWORD
              secretKey: MLFLOW_TRACKING_PASSWORD
            - envVar: MLFLOW_TRACKING_TOKEN
              secretKey: MLFLOW_TRACKING_TOKEN
            - envVar: MLFLOW_TRACKING_URI
              secretKey: MLFLOW_TRACKING_URI
            - envVar: MLFLOW_TRACKING_USERNAME
              secretKey: MLFLOW_TRACKING_USERNAME
            - envVar: SEDLAB_CACHE
              secretKey: SEDLAB_CACHE
            - envVar: SEDLAB_KFP_URL
              secretKey: SEDLAB_KFP_URL
            - envVar: SEDLAB_MLFLOW_URL
              secretKey: SEDLAB_MLFLOW_URL
            - envVar: SEDLAB_STALL_SECONDS
              secretKey: SEDLAB_STALL_SECONDS
            - envVar: SEDLAB_YOUTUBE_CLIPS_AN_HOUR
              secretKey: SEDLAB_YOUTUBE_CLIPS_AN_HOUR
            - envVar: SEDLAB_YOUTUBE_COOKIES
              secretKey: SEDLAB_YOUTUBE_COOKIES
            optional: true
            secretName: sedlab
            secretNameParameter:
              runtimeValue:
                constant: sedlab
        exec-list-pending-train-4:
          secretAsEnv:
          - keyToEnv:
            - envVar: SEDLAB_AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: SEDLAB_AWS_DEFAULT_REGION
              secretKey: AWS_DEFAULT_REGION
            - envVar: SEDLAB_AWS_ENDPOINT_URL
              secretKey: AWS_ENDPOINT_URL
            - envVar: SEDLAB_AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            - envVar: SEDLAB_AWS_SESSION_TOKEN
              secretKey: AWS_SESSION_TOKEN
            - envVar: MLFLOW_TRACKING_PASSWORD
              secretKey: MLFLOW_TRACKING_PASSWORD
            - envVar: MLFLOW_TRACKING_TOKEN
              secretKey: MLFLOW_TRACKING_TOKEN
            - envVar: MLFLOW_TRACKING_URI
              secretKey: MLFLOW_TRACKING_URI
            - envVar: MLFLOW_TRACKING_USERNAME
              secretKey: MLFLOW_TRACKING_USERNAME
            - envVar: SEDLAB_CACHE
              secretKey: SEDLAB_CACHE
            - envVar: SEDLAB_KFP_URL
              secretKey: SEDLAB_KFP_URL
            - envVar: SEDLAB_MLFLOW_URL
              secretKey: SEDLAB_MLFLOW_URL
            - envVar: SEDLAB_STALL_SECONDS
              secretKey: SEDLAB_STALL_SECONDS
            - envVar: SEDLAB_YOUTUBE_CLIPS_AN_HOUR
              secretKey: SEDLAB_YOUTUBE_CLIPS_AN_HOUR
            - envVar: SEDLAB_YOUTUBE_COOKIES
              secretKey: SEDLAB_YOUTUBE_COOKIES
            optional: true
            secretName: sedlab
            secretNameParameter:
              runtimeValue:
                constant: sedlab
        exec-list-pending-train-5:
          secretAsEnv:
          - keyToEnv:
            - envVar: SEDLAB_AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: SEDLAB_AWS_DEFAULT_REGION
              secretKey: AWS_DEFAULT_REGION
            - envVar: SEDLAB_AWS_ENDPOINT_URL
              secretKey: AWS_ENDPOINT_URL
            - envVar: SEDLAB_AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            - envVar: SEDLAB_AWS_SESSION_TOKEN
              secretKey: AWS_SESSION_TOKEN
            - envVar: MLFLOW_TRACKING_PASSWORD
              secretKey: MLFLOW_TRACKING_PASSWORD
            - envVar: MLFLOW_TRACKING_TOKEN
              secretKey: MLFLOW_TRACKING_TOKEN
            - envVar: MLFLOW_TRACKING_URI
              secretKey: MLFLOW_TRACKING_URI
            - envVar: MLFLOW_TRACKING_USERNAME
              secretKey: MLFLOW_TRACKING_USERNAME
            - envVar: SEDLAB_CACHE
              secretKey: SEDLAB_CACHE
            - envVar: SEDLAB_KFP_URL
              secretKey: SEDLAB_KFP_URL
            - envVar: SEDLAB_MLFLOW_URL
              secretKey: SEDLAB_MLFLOW_URL
            - envVar: SEDLAB_STALL_SECONDS
              secretKey: SEDLAB_STALL_SECONDS
            - envVar: SEDLAB_YOUTUBE_CLIPS_AN_HOUR
              secretKey: SEDLAB_YOUTUBE_CLIPS_AN_HOUR
            - envVar: SEDLAB_YOUTUBE_COOKIES
              secretKey: SEDLAB_YOUTUBE_COOKIES
            optional: true
            secretName: sedlab
            secretNameParameter:
              runtimeValue:
                constant: sedlab
        exec-plan:
          secretAsEnv:
          - keyToEnv:
            - envVar: SEDLAB_AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: SEDLAB_AWS_DEFAULT_REGION
              secretKey: AWS_DEFAULT_REGION
            - envVar: SEDLAB_AWS_ENDPOINT_URL
              secretKey: AWS_ENDPOINT_URL
            - envVar: SEDLAB_AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            - envVar: SEDLAB_AWS_SESSION_TOKEN
              secretKey: AWS_SESSION_TOKEN
            - envVar: MLFLOW_TRACKING_PASSWORD
              secretKey: MLFLOW_TRACKING_PASSWORD
            - envVar: MLFLOW_TRACKING_TOKEN
              secretKey: MLFLOW_TRACKING_TOKEN
            - envVar: MLFLOW_TRACKING_URI
              secretKey: MLFLOW_TRACKING_URI
            - envVar: MLFLOW_TRACKING_USERNAME
              secretKey: MLFLOW_TRACKING_USERNAME
            - envVar: SEDLAB_CACHE
              secretKey: SEDLAB_CACHE
            - envVar: SEDLAB_KFP_URL
              secretKey: SEDLAB_KFP_URL
            - envVar: SEDLAB_MLFLOW_URL
              secretKey: SEDLAB_MLFLOW_URL
            - envVar: SEDLAB_STALL_SECONDS
              secretKey: SEDLAB_STALL_SECONDS
            - envVar: SEDLAB_YOUTUBE_CLIPS_AN_HOUR
              secretKey: SEDLAB_YOUTUBE_CLIPS_AN_HOUR
            - envVar: SEDLAB_YOUTUBE_COOKIES
              secretKey: SEDLAB_YOUTUBE_COOKIES
            optional: true
            secretName: sedlab
            secretNameParameter:
              runtimeValue:
                constant: sedlab
        exec-prepare:
          secretAsEnv:
          - keyToEnv:
            - envVar: SEDLAB_AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: SEDLAB_AWS_DEFAULT_REGION
              secretKey: AWS_DEFAULT_REGION
            - envVar: SEDLAB_AWS_ENDPOINT_URL
              secretKey: AWS_ENDPOINT_URL
            - envVar: SEDLAB_AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            - envVar: SEDLAB_AWS_SESSION_TOKEN
              secretKey: AWS_SESSION_TOKEN
            - envVar: MLFLOW_TRACKING_PASSWORD
              secretKey: MLFLOW_TRACKING_PASSWORD
            - envVar: MLFLOW_TRACKING_TOKEN
              secretKey: MLFLOW_TRACKING_TOKEN
            - envVar: MLFLOW_TRACKING_URI
              secretKey: MLFLOW_TRACKING_URI
            - envVar: MLFLOW_TRACKING_USERNAME
              secretKey: MLFLOW_TRACKING_USERNAME
            - envVar: SEDLAB_CACHE
              secretKey: SEDLAB_CACHE
            - envVar: SEDLAB_KFP_URL
              secretKey: SEDLAB_KFP_URL
            - envVar: SEDLAB_MLFLOW_URL
              secretKey: SEDLAB_MLFLOW_URL
            - envVar: SEDLAB_STALL_SECONDS
              secretKey: SEDLAB_STALL_SECONDS
            - envVar: SEDLAB_YOUTUBE_CLIPS_AN_HOUR
              secretKey: SEDLAB_YOUTUBE_CLIPS_AN_HOUR
            - envVar: SEDLAB_YOUTUBE_COOKIES
              secretKey: SEDLAB_YOUTUBE_COOKIES
            optional: true
            secretName: sedlab
            secretNameParameter:
              runtimeValue:
                constant: sedlab
        exec-report:
          secretAsEnv:
          - keyToEnv:
            - envVar: SEDLAB_AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: SEDLAB_AWS_DEFAULT_REGION
              secretKey: AWS_DEFAULT_REGION
            - envVar: SEDLAB_AWS_ENDPOINT_URL
              secretKey: AWS_ENDPOINT_URL
            - envVar: SEDLAB_AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            - envVar: SEDLAB_AWS_SESSION_TOKEN
              secretKey: AWS_SESSION_TOKEN
            - envVar: MLFLOW_TRACKING_PASSWORD
              secretKey: MLFLOW_TRACKING_PASSWORD
            - envVar: MLFLOW_TRACKING_TOKEN
              secretKey: MLFLOW_TRACKING_TOKEN
            - envVar: MLFLOW_TRACKING_URI
              secretKey: MLFLOW_TRACKING_URI
            - envVar: MLFLOW_TRACKING_USERNAME
              secretKey: MLFLOW_TRACKING_USERNAME
            - envVar: SEDLAB_CACHE
              secretKey: SEDLAB_CACHE
            - envVar: SEDLAB_KFP_URL
              secretKey: SEDLAB_KFP_URL
            - envVar: SEDLAB_MLFLOW_URL
              secretKey: SEDLAB_MLFLOW_URL
            - envVar: SEDLAB_STALL_SECONDS
              secretKey: SEDLAB_STALL_SECONDS
            - envVar: SEDLAB_YOUTUBE_CLIPS_AN_HOUR
              secretKey: SEDLAB_YOUTUBE_CLIPS_AN_HOUR
            - envVar: SEDLAB_YOUTUBE_COOKIES
              secretKey: SEDLAB_YOUTUBE_COOKIES
            optional: true
            secretName: sedlab
            secretNameParameter:
              runtimeValue:
                constant: sedlab
        exec-score:
          secretAsEnv:
          - keyToEnv:
            - envVar: SEDLAB_AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: SEDLAB_AWS_DEFAULT_REGION
              secretKey: AWS_DEFAULT_REGION
            - envVar: SEDLAB_AWS_ENDPOINT_URL
              secretKey: AWS_ENDPOINT_URL
            - envVar: SEDLAB_AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            - envVar: SEDLAB_AWS_SESSION_TOKEN
              secretKey: AWS_SESSION_TOKEN
            - envVar: MLFLOW_TRACKING_PASSWORD
              secretKey: MLFLOW_TRACKING_PASSWORD
            - envVar: MLFLOW_TRACKING_TOKEN
              secretKey: MLFLOW_TRACKING_TOKEN
            - envVar: MLFLOW_TRACKING_URI
              secretKey: MLFLOW_TRACKING_URI
            - envVar: MLFLOW_TRACKING_USERNAME
              secretKey: MLFLOW_TRACKING_USERNAME
            - envVar: SEDLAB_CACHE
              secretKey: SEDLAB_CACHE
            - envVar: SEDLAB_KFP_URL
              secretKey: SEDLAB_KFP_URL
            - envVar: SEDLAB_MLFLOW_URL
              secretKey: SEDLAB_MLFLOW_URL
            - envVar: SEDLAB_STALL_SECONDS
              secretKey: SEDLAB_STALL_SECONDS
            - envVar: SEDLAB_YOUTUBE_CLIPS_AN_HOUR
              secretKey: SEDLAB_YOUTUBE_CLIPS_AN_HOUR
            - envVar: SEDLAB_YOUTUBE_COOKIES
              secretKey: SEDLAB_YOUTUBE_COOKIES
            optional: true
            secretName: sedlab
            secretNameParameter:
              runtimeValue:
                constant: sedlab
        exec-tables:
          secretAsEnv:
          - keyToEnv:
            - envVar: SEDLAB_AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: SEDLAB_AWS_DEFAULT_REGION
              secretKey: AWS_DEFAULT_REGION
            - envVar: SEDLAB_AWS_ENDPOINT_URL
              secretKey: AWS_ENDPOINT_URL
            - envVar: SEDLAB_AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            - envVar: SEDLAB_AWS_SESSION_TOKEN
              secretKey: AWS_SESSION_TOKEN
            - envVar: MLFLOW_TRACKING_PASSWORD
              secretKey: MLFLOW_TRACKING_PASSWORD
            - envVar: MLFLOW_TRACKING_TOKEN
              secretKey: MLFLOW_TRACKING_TOKEN
            - envVar: MLFLOW_TRACKING_URI
              secretKey: MLFLOW_TRACKING_URI
            - envVar: MLFLOW_TRACKING_USERNAME
              secretKey: MLFLOW_TRACKING_USERNAME
            - envVar: SEDLAB_CACHE
              secretKey: SEDLAB_CACHE
            - envVar: SEDLAB_KFP_URL
              secretKey: SEDLAB_KFP_URL
            - envVar: SEDLAB_MLFLOW_URL
              secretKey: SEDLAB_MLFLOW_URL
            - envVar: SEDLAB_STALL_SECONDS
              secretKey: SEDLAB_STALL_SECONDS
            - envVar: SEDLAB_YOUTUBE_CLIPS_AN_HOUR
              secretKey: SEDLAB_YOUTUBE_CLIPS_AN_HOUR
            - envVar: SEDLAB_YOUTUBE_COOKIES
              secretKey: SEDLAB_YOUTUBE_COOKIES
            optional: true
            secretName: sedlab
            secretNameParameter:
              runtimeValue:
                constant: sedlab
        exec-train-1:
          emptyDirMounts:
          - medium: Memory
            mountPath: /dev/shm
            volumeName: shared-memory
          nodeSelector:
            nodeSelectorJson:
              componentInputParameter: pipelinechannel--node_selector
          secretAsEnv:
          - keyToEnv:
            - envVar: SEDLAB_AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: SEDLAB_AWS_DEFAULT_REGION
              secretKey: AWS_DEFAULT_REGION
            - envVar: SEDLAB_AWS_ENDPOINT_URL
              secretKey: AWS_ENDPOINT_URL
            - envVar: SEDLAB_AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            - envVar: SEDLAB_AWS_SESSION_TOKEN
              secretKey: AWS_SESSION_TOKEN
            - envVar: MLFLOW_TRACKING_PASSWORD
              secretKey: MLFLOW_TRACKING_PASSWORD
            - envVar: MLFLOW_TRACKING_TOKEN
              secretKey: MLFLOW_TRACKING_TOKEN
            - envVar: MLFLOW_TRACKING_URI
              secretKey: MLFLOW_TRACKING_URI
            - envVar: MLFLOW_TRACKING_USERNAME
              secretKey: MLFLOW_TRACKING_USERNAME
            - envVar: SEDLAB_CACHE
              secretKey: SEDLAB_CACHE
            - envVar: SEDLAB_KFP_URL
              secretKey: SEDLAB_KFP_URL
            - envVar: SEDLAB_MLFLOW_URL
              secretKey: SEDLAB_MLFLOW_URL
            - envVar: SEDLAB_STALL_SECONDS
              secretKey: SEDLAB_STALL_SECONDS
            - envVar: SEDLAB_YOUTUBE_CLIPS_AN_HOUR
              secretKey: SEDLAB_YOUTUBE_CLIPS_AN_HOUR
            - envVar: SEDLAB_YOUTUBE_COOKIES
              secretKey: SEDLAB_YOUTUBE_COOKIES
            optional: true
            secretName: sedlab
            secretNameParameter:
              runtimeValue:
                constant: sedlab
          tolerations:
          - tolerationJson:
              componentInputParameter: pipelinechannel--tolerations
        exec-train-2:
          emptyDirMounts:
          - medium: Memory
            mountPath: /dev/shm
            volumeName: shared-memory
          nodeSelector:
            nodeSelectorJson:
              componentInputParameter: pipelinechannel--node_selector
          secretAsEnv:
          - keyToEnv:
            - envVar: SEDLAB_AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: SEDLAB_AWS_DEFAULT_REGION
              secretKey: AWS_DEFAULT_REGION
            - envVar: SEDLAB_AWS_ENDPOINT_URL
              secretKey: AWS_ENDPOINT_URL
            - envVar: SEDLAB_AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            - envVar: SEDLAB_AWS_SESSION_TOKEN
              secretKey: AWS_SESSION_TOKEN
            - envVar: MLFLOW_TRACKING_PASSWORD
              secretKey: MLFLOW_TRACKING_PASSWORD
            - envVar: MLFLOW_TRACKING_TOKEN
              secretKey: MLFLOW_TRACKING_TOKEN
            - envVar: MLFLOW_TRACKING_URI
              secretKey: MLFLOW_TRACKING_URI
            - envVar: MLFLOW_TRACKING_USERNAME
              secretKey: MLFLOW_TRACKING_USERNAME
            - envVar: SEDLAB_CACHE
              secretKey: SEDLAB_CACHE
            - envVar: SEDLAB_KFP_URL
              secretKey: SEDLAB_KFP_URL
            - envVar: SEDLAB_MLFLOW_URL
              secretKey: SEDLAB_MLFLOW_URL
            - envVar: SEDLAB_STALL_SECONDS
              secretKey: SEDLAB_STALL_SECONDS
            - envVar: SEDLAB_YOUTUBE_CLIPS_AN_HOUR
              secretKey: SEDLAB_YOUTUBE_CLIPS_AN_HOUR
            - envVar: SEDLAB_YOUTUBE_COOKIES
              secretKey: SEDLAB_YOUTUBE_COOKIES
            optional: true
            secretName: sedlab
            secretNameParameter:
              runtimeValue:
                constant: sedlab
          tolerations:
          - tolerationJson:
              componentInputParameter: pipelinechannel--tolerations
        exec-train-3:
          emptyDirMounts:
          - medium: Memory
            mountPath: /dev/shm
            volumeName: shared-memory
          nodeSelector:
            nodeSelectorJson:
              componentInputParameter: pipelinechannel--node_selector
          secretAsEnv:
          - keyToEnv:
            - envVar: SEDLAB_AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: SEDLAB_AWS_DEFAULT_REGION
              secretKey: AWS_DEFAULT_REGION
            - envVar: SEDLAB_AWS_ENDPOINT_URL
              secretKey: AWS_ENDPOINT_URL
            - envVar: SEDLAB_AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            - envVar: SEDLAB_AWS_SESSION_TOKEN
              secretKey: AWS_SESSION_TOKEN
            - envVar: MLFLOW_TRACKING_PASSWORD
              secretKey: MLFLOW_TRACKING_PASSWORD
            - envVar: MLFLOW_TRACKING_TOKEN
              secretKey: MLFLOW_TRACKING_TOKEN
            - envVar: MLFLOW_TRACKING_URI
              secretKey: MLFLOW_TRACKING_URI
            - envVar: MLFLOW_TRACKING_USERNAME
              secretKey: MLFLOW_TRACKING_USERNAME
            - envVar: SEDLAB_CACHE
              secretKey: SEDLAB_CACHE
            - envVar: SEDLAB_KFP_URL
              secretKey: SEDLAB_KFP_URL
            - envVar: SEDLAB_MLFLOW_URL
              secretKey: SEDLAB_MLFLOW_URL
            - envVar: SEDLAB_STALL_SECONDS
              secretKey: SEDLAB_STALL_SECONDS
            - envVar: SEDLAB_YOUTUBE_CLIPS_AN_HOUR
              secretKey: SEDLAB_YOUTUBE_CLIPS_AN_HOUR
            - envVar: SEDLAB_YOUTUBE_COOKIES
              secretKey: SEDLAB_YOUTUBE_COOKIES
            optional: true
            secretName: sedlab
            secretNameParameter:
              runtimeValue:
                constant: sedlab
          tolerations:
          - tolerationJson:
              componentInputParameter: pipelinechannel--tolerations
        exec-train-4:
          emptyDirMounts:
          - medium: Memory
            mountPath: /dev/shm
            volumeName: shared-memory
          nodeSelector:
            nodeSelectorJson:
              componentInputParameter: pipelinechannel--node_selector
          secretAsEnv:
          - keyToEnv:
            - envVar: SEDLAB_AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: SEDLAB_AWS_DEFAULT_REGION
              secretKey: AWS_DEFAULT_REGION
            - envVar: SEDLAB_AWS_ENDPOINT_URL
              secretKey: AWS_ENDPOINT_URL
            - envVar: SEDLAB_AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            - envVar: SEDLAB_AWS_SESSION_TOKEN
              secretKey: AWS_SESSION_TOKEN
            - envVar: MLFLOW_TRACKING_PASSWORD
              secretKey: MLFLOW_TRACKING_PASSWORD
            - envVar: MLFLOW_TRACKING_TOKEN
              secretKey: MLFLOW_TRACKING_TOKEN
            - envVar: MLFLOW_TRACKING_URI
              secretKey: MLFLOW_TRACKING_URI
            - envVar: MLFLOW_TRACKING_USERNAME
              secretKey: MLFLOW_TRACKING_USERNAME
            - envVar: SEDLAB_CACHE
              secretKey: SEDLAB_CACHE
            - envVar: SEDLAB_KFP_URL
              secretKey: SEDLAB_KFP_URL
            - envVar: SEDLAB_MLFLOW_URL
              secretKey: SEDLAB_MLFLOW_URL
            - envVar: SEDLAB_STALL_SECONDS
              secretKey: SEDLAB_STALL_SECONDS
            - envVar: SEDLAB_YOUTUBE_CLIPS_AN_HOUR
              secretKey: SEDLAB_YOUTUBE_CLIPS_AN_HOUR
            - envVar: SEDLAB_YOUTUBE_COOKIES
              secretKey: SEDLAB_YOUTUBE_COOKIES
            optional: true
            secretName: sedlab
            secretNameParameter:
              runtimeValue:
                constant: sedlab
          tolerations:
          - tolerationJson:
              componentInputParameter: pipelinechannel--tolerations
        exec-train-5:
          emptyDirMounts:
          - medium: Memory
            mountPath: /dev/shm
            volumeName: shared-memory
          nodeSelector:
            nodeSelectorJson:
              componentInputParameter: pipelinechannel--node_selector
          secretAsEnv:
          - keyToEnv:
            - envVar: SEDLAB_AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: SEDLAB_AWS_DEFAULT_REGION
              secretKey: AWS_DEFAULT_REGION
            - envVar: SEDLAB_AWS_ENDPOINT_URL
              secretKey: AWS_ENDPOINT_URL
            - envVar: SEDLAB_AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            - envVar: SEDLAB_AWS_SESSION_TOKEN
              secretKey: AWS_SESSION_TOKEN
            - envVar: MLFLOW_TRACKING_PASSWORD
              secretKey: MLFLOW_TRACKING_PASSWORD
            - envVar: MLFLOW_TRACKING_TOKEN
              secretKey: MLFLOW_TRACKING_TOKEN
            - envVar: MLFLOW_TRACKING_URI
              secretKey: MLFLOW_TRACKING_URI
            - envVar: MLFLOW_TRACKING_USERNAME
              secretKey: MLFLOW_TRACKING_USERNAME
            - envVar: SEDLAB_CACHE
              secretKey: SEDLAB_CACHE
            - envVar: SEDLAB_KFP_URL
              secretKey: SEDLAB_KFP_URL
            - envVar: SEDLAB_MLFLOW_URL
              secretKey: SEDLAB_MLFLOW_URL
            - envVar: SEDLAB_STALL_SECONDS
              secretKey: SEDLAB_STALL_SECONDS
            - envVar: SEDLAB_YOUTUBE_CLIPS_AN_HOUR
              secretKey: SEDLAB_YOUTUBE_CLIPS_AN_HOUR
            - envVar: SEDLAB_YOUTUBE_COOKIES
              secretKey: SEDLAB_YOUTUBE_COOKIES
            optional: true
            secretName: sedlab
            secretNameParameter:
              runtimeValue:
                constant: sedlab
          tolerations:
          - tolerationJson:
              componentInputParameter: pipelinechannel--tolerations
