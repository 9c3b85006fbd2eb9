embed = [python, files('embed.py'), '@OUTPUT@', '@INPUT@']
subdir('gen')
